sources += files(
  'custom_group.cpp',
  'group.cpp',
  'movement.cpp',
  'pin.cpp',
  'packed_cache.cpp',
  'plan.cpp',
  'refusals.cpp',
)
