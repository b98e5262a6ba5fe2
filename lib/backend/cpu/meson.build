sources += files(
  'packed_cache.cpp',
)
