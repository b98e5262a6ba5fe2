sources += files(
  'custom_rule.cpp',
  'conv_rule.cpp',
  'dot_rule.cpp',
  'elementwise_rule.cpp',
  'index_rules.cpp',
  'norm_rule.cpp',
  'reduce_rule.cpp',
  'rule.cpp',
  'scan_rules.cpp',
  'transform.cpp',
  'view_rules.cpp',
  'window_rules.cpp',
)
