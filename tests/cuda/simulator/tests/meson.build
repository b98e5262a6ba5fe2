cuda_test_targets += executable(
  'test-simulator',
  'driver_test.cpp',
  'instruction_test.cpp',
  'kernel_test.cpp',
  'nvidia_test.cpp',
  'nvrtc_test.cpp',
  'rig.cpp',
  build_by_default: false,
  cpp_args: [
    '-DDOCTEST_CONFIG_SUPER_FAST_ASSERTS',
    '-DTENON_TOOLKIT_HEADERS="@0@"'.format(get_option('toolkit') / 'include'),
  ],
  dependencies: [doctest, simulator_dep, threads],
  link_with: [simulator_nvrtc, test_main],
  override_options: test_options,
)
