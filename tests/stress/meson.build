# TENON_STRESS, from 0 to 1, sets how long these run: see docs/reliability.md.
stress_settings = {
  'dependencies': [dependency('dl'), doctest, threads],
  'include_directories': internal_includes,
  'link_with': [core, test_main],
  'override_options': test_options,
}
fast_asserts = '-DDOCTEST_CONFIG_SUPER_FAST_ASSERTS'

test(
  'races',
  executable(
    'test-races',
    'edits_test.cpp',
    'late_errors_test.cpp',
    'serving_test.cpp',
    'threads_test.cpp',
    cpp_args: fast_asserts,
    kwargs: stress_settings,
  ),
  timeout: 900,
)

# These watch the heap, and so replace its functions.
test(
  'endurance',
  executable(
    'test-endurance',
    'file_system.cpp',
    'files_test.cpp',
    'growth_test.cpp',
    'heap.cpp',
    'host_test.cpp',
    'limits_test.cpp',
    'models_test.cpp',
    'out_of_memory_test.cpp',
    'planning_test.cpp',
    cpp_args: fast_asserts,
    link_args: '-Wl,--wrap=posix_memalign,--wrap=open64,--wrap=linkat,--wrap=rename',
    kwargs: stress_settings,
  ),
  depends: tenon_shared,
  env: foreign_paths,
  timeout: 900,
)

# Its own small handle table takes the place of the library's.
test(
  'handles',
  executable(
    'test-handles',
    'handles_test.cpp',
    '../../lib/capi/table.cpp',
    cpp_args: [fast_asserts, '-DTENON_HANDLE_LIMIT=1000', '-DTENON_GENERATIONS=16'],
    kwargs: stress_settings,
  ),
)

fuzz_targets = declare_dependency(
  dependencies: [foreign, tenon_dep],
  link_with: static_library(
    'fuzz-targets',
    'fuzz/calls.cpp',
    'fuzz/models.cpp',
    'fuzz/parsers.cpp',
    dependencies: [foreign, tenon_dep],
    override_options: test_options,
  ),
)
test(
  'inputs',
  executable(
    'test-inputs',
    'arguments_test.cpp',
    'fuzz/replay_test.cpp',
    cpp_args: fast_asserts,
    dependencies: [doctest, fuzz_targets],
    link_with: test_main,
    override_options: test_options,
  ),
  env: foreign_paths,
  timeout: 900,
)
if meson.get_compiler('cpp').get_id() == 'clang'
  executable(
    'fuzzer',
    'fuzz/fuzzer.cpp',
    build_by_default: false,
    dependencies: fuzz_targets,
    link_args: '-fsanitize=fuzzer',
  )
endif
