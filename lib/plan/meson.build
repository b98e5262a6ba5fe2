sources += files(
  'group.cpp',
  'plan.cpp',
)
