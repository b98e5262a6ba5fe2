# Debian describes its doctest only to CMake, which a machine need not have.
system_first = get_option('wrap_mode') != 'forcefallback'
if system_first and meson.get_compiler('cpp').has_header('doctest/doctest.h')
  doctest = declare_dependency()
else
  doctest = dependency('doctest')
endif

# For a quick build, each test program is compiled as one file, and without optimisation.
unity = ['unity=on', 'unity_size=100']
test_options = ['optimization=0'] + unity
test_main = static_library(
  'test-main',
  'main.cpp',
  dependencies: doctest,
  override_options: test_options,
)

# One program for each folder, named test-FOLDER.
suites = {}
subdir('base')
subdir('memory')
subdir('graph')
subdir('compile')
subdir('kernels')
subdir('runtime')
subdir('capi')
subdir('abi')
subdir('stress')
# The simulator would take minutes to build and run under a sanitizer.
if has_cuda and get_option('b_sanitize') == 'none'
  subdir('cuda')
endif

foreach name, suite_sources : suites
  program = executable(
    'test-' + name,
    suite_sources,
    cpp_args: internal_args + ['-DDOCTEST_CONFIG_SUPER_FAST_ASSERTS'],
    dependencies: [doctest, highway, threads],
    include_directories: internal_includes,
    link_with: [core, test_main],
    override_options: test_options,
  )
  test(name, program, timeout: 900)
endforeach

subdir('bench')
