project(
  'tenon',
  'c',
  'cpp',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=1.0',
  default_options: ['buildtype=release', 'c_std=c99', 'cpp_std=c++20', 'warning_level=2'],
)

highway = dependency('libhwy').partial_dependency(compile_args: true, includes: true)
xxhash = dependency('libxxhash').partial_dependency(compile_args: true, includes: true)
threads = dependency('threads')

internal_includes = include_directories('.', 'include', 'lib')
# Fusing elementwise ops must change no bit, and g++ otherwise contracts even intrinsics.
internal_args = ['-ffp-contract=off']

sources = []
subdir('kernels/cpu')
subdir('lib')

# Everything but the exported symbols' packaging. Tests link this to reach inside.
core = static_library(
  'tenon-core',
  sources,
  cpp_args: internal_args,
  dependencies: [highway, threads, xxhash],
  gnu_symbol_visibility: 'inlineshidden',
  include_directories: internal_includes,
  pic: true,
)

subdir('tests')
