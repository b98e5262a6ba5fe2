suites += {
  'capi': files(
    'allocation_test.cpp',
    'custom_test.cpp',
    'errors_test.cpp',
    'lifetimes_test.cpp',
    'numerics_test.cpp',
    'print_test.cpp',
    'programs_test.cpp',
    'settings_test.cpp',
    'tensors_test.cpp',
    'threads_test.cpp',
    'zero_copy_test.cpp',
  ),
}
