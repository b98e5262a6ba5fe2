libm = meson.get_compiler('c').find_library('m', required: false)

foreach name : ['cnn', 'fashion']
  executable(
    name,
    name + '.c',
    'dataset.c',
    'idx.c',
    'progress.c',
    dependencies: [dependency('zlib'), libm, tenon_dep],
  )
endforeach
executable(
  'classify',
  'classify.c',
  'labels.c',
  dependencies: [dependency('libcjson'), dependency('stb'), tenon_dep],
)
executable('fit_line', 'fit_line.c', dependencies: tenon_dep)
