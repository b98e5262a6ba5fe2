# It links nothing of Tenon, and never sees its header.
test_abi = executable(
  'test-abi',
  'every_function_test.cpp',
  'foreign_library.cpp',
  'paused_callback.cpp',
  'sound_call.cpp',
  cpp_args: [
    '-DDOCTEST_CONFIG_SUPER_FAST_ASSERTS',
    '-DTENON_LIBRARY="@0@"'.format(tenon_shared.full_path()),
    '-DTENON_DESCRIPTION="@0@"'.format(meson.project_source_root() / 'bindings/tenon.json'),
  ],
  dependencies: [dependency('dl'), dependency('libffi'), doctest, header_libraries, dependency('threads')],
  link_with: test_main,
  override_options: test_options,
)
test('abi', test_abi, depends: tenon_shared, timeout: 900)
