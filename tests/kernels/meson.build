suites += {
  'kernels': files(
    'blocks_test.cpp',
    'conv_test.cpp',
    'dot_test.cpp',
    'loop_reference.cpp',
    'loop_rig.cpp',
    'loop_test.cpp',
    'normalize_test.cpp',
    'packed_cache_test.cpp',
    'movement_test.cpp',
    'philox_test.cpp',
    'prefetcher_test.cpp',
    'window_test.cpp',
    'protocol_test.cpp',
    'reduction_test.cpp',
    'vector_math_test.cpp',
  ),
}
