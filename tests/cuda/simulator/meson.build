simulator_includes = include_directories('.')
simulator_link_args = [
  '-Wl,--version-script=' + meson.current_source_dir() / 'exports.map',
  # A call to one of its own functions must not reach a real library that is loaded too.
  '-Wl,-Bsymbolic',
  # The state must outlast a back end that closes the library.
  '-Wl,-z,nodelete',
]

# It runs only where it was built, and its loops over lanes want the widest vectors there.
interpreter_args = meson.get_compiler('cpp').get_supported_arguments('-march=native')
interpreter = static_library(
  'simulator-interpreter',
  'interpreter/access.cpp',
  'interpreter/address.cpp',
  'interpreter/builder.cpp',
  'interpreter/collective.cpp',
  'interpreter/conversion.cpp',
  'interpreter/decoder.cpp',
  'interpreter/fault.cpp',
  'interpreter/floating.cpp',
  'interpreter/integer.cpp',
  'interpreter/memory.cpp',
  'interpreter/module.cpp',
  'interpreter/move.cpp',
  'interpreter/ptx.cpp',
  'interpreter/run.cpp',
  'interpreter/shared_memory.cpp',
  build_by_default: false,
  cpp_args: interpreter_args + [
    '-ffp-contract=off',
    '-fno-math-errno',
    '-fno-trapping-math',
    '-fopenmp-simd',
    '-ftree-vectorize',
  ],
  dependencies: cuda_headers,
  gnu_symbol_visibility: 'inlineshidden',
  override_options: ['optimization=2'] + unity,
  pic: true,
)

simulator = shared_library(
  'tenon-simulator',
  'driver/control.cpp',
  'driver/device.cpp',
  'driver/driver.cpp',
  'driver/launch.cpp',
  'driver/ordering.cpp',
  'driver/stream.cpp',
  'driver/transfer.cpp',
  build_by_default: false,
  dependencies: [cuda_headers, threads],
  link_args: simulator_link_args,
  link_with: interpreter,
  override_options: ['optimization=1'] + unity,
)

simulator_nvrtc = shared_library(
  'tenon-simulator-nvrtc',
  'nvrtc.cpp',
  build_by_default: false,
  cpp_args: '-DTENON_TOOLKIT_LIBRARIES="@0@"'.format(get_option('toolkit') / 'lib64'),
  dependencies: [cuda_headers, header_libraries],
  link_args: simulator_link_args,
  override_options: ['optimization=1'],
)

# For a program that calls simulator.h or the driver itself.
simulator_dep = declare_dependency(
  dependencies: cuda_headers,
  include_directories: simulator_includes,
  link_with: simulator,
)
# For a test in which the back end opens them.
simulator_libraries = [simulator, simulator_nvrtc]
simulator_env = {
  'TENON_CUDA_DRIVER': simulator.full_path(),
  'TENON_NVRTC': simulator_nvrtc.full_path(),
}

subdir('tests')
