sources += files(
  'dot_rule.cpp',
  'elementwise_rule.cpp',
  'reduce_rule.cpp',
  'rule.cpp',
)
