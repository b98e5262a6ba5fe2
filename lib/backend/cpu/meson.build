sources += files(
  'copy_kernel.cpp',
  'cpu_backend.cpp',
  'index_kernel.cpp',
  'packed_cache.cpp',
  'random_kernel.cpp',
  'scan_kernel.cpp',
)
