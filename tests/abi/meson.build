# It links nothing of Tenon, and never sees its header.
test_abi = executable(
  'test-abi',
  'every_function_test.cpp',
  'foreign_library.cpp',
  'paused_callback.cpp',
  'sound_call.cpp',
  cpp_args: '-DDOCTEST_CONFIG_SUPER_FAST_ASSERTS',
  dependencies: [dependency('dl'), dependency('libffi'), doctest, header_libraries, threads],
  link_with: test_main,
  override_options: test_options,
)
test(
  'abi',
  test_abi,
  depends: tenon_shared,
  env: {
    'TENON_DESCRIPTION': meson.project_source_root() / 'bindings/tenon.json',
    'TENON_LIBRARY': tenon_shared.full_path(),
  },
  timeout: 900,
)
