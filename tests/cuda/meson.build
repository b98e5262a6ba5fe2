# Tests of the CUDA back end, which need no GPU. They are not among Meson's tests, and nothing here
# is built by default: tools/parts/cuda.sh builds the target `cuda-tests`, and runs them.
cuda_test_targets = []
subdir('simulator')
subdir('libraries')
alias_target('simulator', simulator_libraries)
cuda_test_targets += simulator_libraries

cuda_test_sources = files(
  '../runtime/random_graphs.cpp',
  'attention_test.cpp',
  'conv_accuracy_test.cpp',
  'conv_choice_test.cpp',
  'conv_code_test.cpp',
  'conv_tiles_test.cpp',
  'device_test.cpp',
  'exact.cpp',
  'failure_test.cpp',
  'library_conv_test.cpp',
  'memory_test.cpp',
  'modules_test.cpp',
  'networks_test.cpp',
  'product_test.cpp',
  'random_graph_test.cpp',
  'run_test.cpp',
)

cuda_test_targets += executable(
  'test-cuda',
  cuda_test_sources,
  build_by_default: false,
  cpp_args: internal_args + ['-DDOCTEST_CONFIG_SUPER_FAST_ASSERTS'],
  dependencies: [doctest, cuda_headers, threads],
  include_directories: internal_includes,
  link_with: [core, test_main],
  override_options: test_options,
)
alias_target('cuda-tests', cuda_test_targets)
