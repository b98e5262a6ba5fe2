sources += files(
  'group.cpp',
  'pin.cpp',
  'packed_cache.cpp',
  'plan.cpp',
)
