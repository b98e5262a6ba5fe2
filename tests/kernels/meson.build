suites += {
  'kernels': files(
    'dot_test.cpp',
    'packed_cache_test.cpp',
    'movement_test.cpp',
    'philox_test.cpp',
    'window_test.cpp',
  ),
}
