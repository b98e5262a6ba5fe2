suites += {
  'kernels': files(
    'dot_test.cpp',
    'packed_cache_test.cpp',
  ),
}
