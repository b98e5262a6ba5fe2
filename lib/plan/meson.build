sources += files(
  'custom_group.cpp',
  'group.cpp',
  'pin.cpp',
  'packed_cache.cpp',
  'plan.cpp',
)
