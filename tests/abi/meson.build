# It links nothing of Tenon, and never sees its header.
foreign_dependencies = [dependency('dl'), dependency('libffi'), header_libraries, threads]
foreign = declare_dependency(
  dependencies: foreign_dependencies,
  link_with: static_library(
    'foreign',
    'foreign_library.cpp',
    'paused_callback.cpp',
    'sound_call.cpp',
    dependencies: foreign_dependencies,
    override_options: test_options,
  ),
)
foreign_paths = {
  'TENON_DESCRIPTION': meson.project_source_root() / 'bindings/tenon.json',
  'TENON_LIBRARY': tenon_shared.full_path(),
}

test_abi = executable(
  'test-abi',
  'every_function_test.cpp',
  cpp_args: '-DDOCTEST_CONFIG_SUPER_FAST_ASSERTS',
  dependencies: [doctest, foreign],
  link_with: test_main,
  override_options: test_options,
)
test('abi', test_abi, depends: tenon_shared, env: foreign_paths, timeout: 900)
