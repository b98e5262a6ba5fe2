# libtenon-mpi sees only what any user of libtenon does.
mpi_core = static_library(
  'tenon-mpi-core',
  'abi.cpp',
  'agreement.cpp',
  'collectives.cpp',
  'disagreement.cpp',
  'exports.cpp',
  'kernel.cpp',
  'store.cpp',
  'world.cpp',
  cpp_args: ['-DOMPI_SKIP_MPICXX', '-DMPICH_SKIP_MPICXX'],
  dependencies: mpi.partial_dependency(compile_args: true, includes: true),
  gnu_symbol_visibility: 'inlineshidden',
  implicit_include_directories: false,
  override_options: ['unity=on', 'unity_size=100'],
  include_directories: [include_directories('..'), public_includes],
  pic: true,
)
tenon_mpi_shared = shared_library(
  'tenon-mpi',
  dependencies: [mpi, tenon_dep],
  install: true,
  link_args: ['-Wl,--version-script=' + version_script, '-Wl,-z,nodelete'],
  link_depends: version_script,
  link_whole: mpi_core,
  soversion: 0,
  version: meson.project_version(),
)
tenon_mpi_static = static_library(
  'tenon-mpi',
  install: true,
  objects: mpi_core.extract_all_objects(recursive: false),
)
libraries += [tenon_mpi_shared, tenon_mpi_static]

install_headers('../include/tenon_mpi.h')
install_data('../bindings/tenon_mpi.json', install_dir: get_option('datadir') / 'tenon')
import('pkgconfig').generate(
  tenon_mpi_shared,
  description: 'Collectives and data-parallel training for Tenon, over MPI',
  requires: tenon_shared,
)

tenon_mpi_dep = declare_dependency(dependencies: tenon_dep, link_with: tenon_mpi_shared)
meson.override_dependency('tenon-mpi', tenon_mpi_dep)
