sources += files(
  'group.cpp',
  'pin.cpp',
  'plan.cpp',
)
