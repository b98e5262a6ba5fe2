project(
  'tenon',
  'c',
  'cpp',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=1.0',
  default_options: [
    'b_ndebug=if-release',
    'buildtype=release',
    'c_std=c99',
    'cpp_std=c++20',
    'warning_level=2',
  ],
)

# Only these libraries' headers are used, so nothing is linked.
header_libraries = []
foreach name : ['libhwy', 'libxxhash', 'nlohmann_json']
  header_libraries += dependency(name).partial_dependency(compile_args: true, includes: true)
endforeach
# It has no pkg-config file.
if (
  get_option('wrap_mode') == 'forcefallback'
  or not meson.get_compiler('cpp').has_header('protozero/pbf_reader.hpp')
)
  header_libraries += dependency('protozero')
endif
highway = header_libraries[0]
threads = dependency('threads')

# The part of zlib that inflates becomes one of the library's own objects, so that nothing that uses
# the library needs zlib. It comes from the system's static library, or else from zlib's sources.
zlib = dependency('zlib', allow_fallback: false, required: false)
zlib_folder = zlib.found() ? zlib.get_variable(pkgconfig: 'libdir', default_value: '') : ''
zlib_archive = zlib_folder / 'libz.a'
if import('fs').is_file(zlib_archive) and get_option('wrap_mode') != 'forcefallback'
  inflate = declare_dependency(
    dependencies: zlib.partial_dependency(compile_args: true, includes: true),
    sources: custom_target(
      command: [
        meson.get_compiler('cpp').cmd_array(),
        ['-r', '-nostdlib', '-Wl,--undefined=inflate', '@INPUT@', '-o', '@OUTPUT@'],
      ],
      input: zlib_archive,
      output: 'inflate.o',
    ),
  )
else
  inflate = dependency('zlib_inflate')
endif

# The CUDA back end needs only the toolkit's headers, since it opens the libraries when it runs.
cuda_flags = ['-isystem', get_option('toolkit') / 'include']
has_cuda = not get_option('cuda').disabled()
foreach header : ['cuda.h', 'nvrtc.h', 'cublasLt.h', 'cudnn_graph.h']
  has_cuda = has_cuda and meson.get_compiler('cpp').has_header(
    header,
    args: cuda_flags,
    required: get_option('cuda'),
  )
endforeach
cuda_headers = declare_dependency(compile_args: cuda_flags)

internal_includes = include_directories('.', 'include', 'lib')
internal_args = [
  # Fusing elementwise ops must change no bit, and g++ otherwise contracts even intrinsics.
  '-ffp-contract=off',
  # Nothing reads errno after arithmetic, and setting it keeps sqrt out of line.
  '-fno-math-errno',
  '-fno-semantic-interposition',
  # A section for each function lets the linker drop what a program never calls.
  '-ffunction-sections',
  '-fdata-sections',
  # Highway's assertions would call into its compiled library.
  '-DHWY_IS_DEBUG_BUILD=0',
]

# A subproject inherits its parent's build type, and unoptimised kernels are of no use to anyone.
core_options = []
if meson.is_subproject() and get_option('optimization') == '0'
  core_options = ['optimization=3', 'debug=false', 'b_ndebug=true']
endif

sources = []
subdir('kernels/cpu')
subdir('kernels/cuda')
subdir('lib')

internal = {
  'cpp_args': internal_args,
  'gnu_symbol_visibility': 'inlineshidden',
  'include_directories': internal_includes,
  'override_options': core_options,
  'pic': true,
}
engine = static_library(
  'tenon-engine',
  sources,
  dependencies: [header_libraries, inflate, threads],
  kwargs: internal,
)
# The CUDA back end is apart, so that the rest neither depends on the toolkit nor waits for it.
no_cuda = static_library('tenon-no-cuda', 'lib/backend/cuda/absent.cpp', kwargs: internal)
cuda_backend = no_cuda
if has_cuda
  cuda_backend = static_library(
    'tenon-cuda',
    cuda_sources,
    dependencies: [header_libraries, threads, cuda_headers],
    kwargs: internal,
  )
endif

# Every object, compiled once. Both libraries are made from this, and tests link it to reach inside.
core = static_library('tenon-core', link_whole: [engine, cuda_backend], kwargs: internal)

public_includes = include_directories('include')
version_script = meson.current_source_dir() / 'lib/capi/exports.map'
tenon_shared = shared_library(
  'tenon',
  dependencies: threads,
  install: true,
  # nodelete: dlclose must not unmap the code that worker threads are in.
  link_args: ['-Wl,--version-script=' + version_script, '-Wl,-z,nodelete', '-Wl,--gc-sections'],
  link_depends: version_script,
  link_whole: core,
  soversion: 0,
  version: meson.project_version(),
)

sealed_object = custom_target(
  command: [
    find_program('tools/seal.sh'),
    '@INPUT@',
    '@OUTPUT@',
    find_program('objcopy'),
    meson.get_compiler('cpp').cmd_array(),
  ],
  input: core,
  output: 'tenon.o',
)
tenon_static = static_library('tenon', sealed_object, install: true, pic: true)
libraries = [tenon_shared, tenon_static]

install_headers('include/tenon.h')
install_data('bindings/tenon.json', install_dir: get_option('datadir') / 'tenon')

# What a C compiler does not add by itself when it links the static library.
static_link_args = ['-lstdc++', '-lm', '-pthread']
import('pkgconfig').generate(
  tenon_shared,
  description: 'Tensors, automatic differentiation and fused kernels behind a C ABI',
  libraries_private: static_link_args,
)

tenon_dep = declare_dependency(include_directories: public_includes, link_with: tenon_shared)
tenon_static_dep = declare_dependency(
  include_directories: public_includes,
  link_args: static_link_args,
  link_with: tenon_static,
)
# For the demo, which then starts before the CUDA back end has been compiled.
tenon_cpu_dep = declare_dependency(
  include_directories: public_includes,
  link_with: [engine, no_cuda],
)
meson.override_dependency('tenon', tenon_dep, static: false)
meson.override_dependency('tenon', tenon_static_dep, static: true)

# Debian's name for whichever MPI is the default, then those of Open MPI and MPICH themselves.
mpi = dependency('mpi-c', 'ompi-c', 'mpich', required: get_option('mpi'))
if mpi.found()
  subdir('mpi')
endif
alias_target('libraries', libraries)

if not meson.is_subproject()
  subdir('tools/cli')
endif
if get_option('examples') and not meson.is_subproject()
  subdir('examples/c')
endif
if get_option('tests') and not meson.is_subproject()
  subdir('tests')
endif
