sources += files(
  'cpu_backend.cpp',
  'packed_cache.cpp',
)
