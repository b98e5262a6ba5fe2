libm = meson.get_compiler('c').find_library('m', required: false)

executable(
  'fashion',
  'fashion.c',
  'idx.c',
  'progress.c',
  dependencies: [dependency('zlib'), libm, tenon_dep],
)
executable('fit_line', 'fit_line.c', dependencies: tenon_dep)
