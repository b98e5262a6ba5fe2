sources += files(
  'copy_kernel.cpp',
  'cpu_backend.cpp',
  'index_kernel.cpp',
  'loop_assembler.cpp',
  'loop_kernel.cpp',
  'loop_runner.cpp',
  'packed_cache.cpp',
  'random_kernel.cpp',
  'reduction_kernel.cpp',
  'scan_kernel.cpp',
  'window_kernel.cpp',
)
