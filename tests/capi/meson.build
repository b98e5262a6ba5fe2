suites += {
  'capi': files(
    'allocation_test.cpp',
    'custom_test.cpp',
    'errors_test.cpp',
    'lifetimes_test.cpp',
    'print_test.cpp',
    'settings_test.cpp',
    'tensors_test.cpp',
    'threads_test.cpp',
    'zero_copy_test.cpp',
  ),
}

# Its own small handle table takes the place of the library's.
test_limits = executable(
  'test-limits',
  'limits_test.cpp',
  '../../lib/capi/table.cpp',
  cpp_args: ['-DTENON_HANDLE_LIMIT=64', '-DTENON_GENERATIONS=4'],
  dependencies: [doctest, threads],
  include_directories: internal_includes,
  link_with: [core, test_main],
  override_options: test_options,
)
test('limits', test_limits)
