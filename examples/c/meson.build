libm = meson.get_compiler('c').find_library('m', required: false)

training = declare_dependency(
  dependencies: libm,
  link_with: static_library(
    'training',
    'checkpoint.c',
    'dataset.c',
    'idx.c',
    'mlp.c',
    'progress.c',
    dependencies: dependency('zlib'),
    include_directories: public_includes,
  ),
)
executable('fashion', 'fashion.c', dependencies: [training, tenon_cpu_dep])
executable('cnn', 'cnn.c', 'team_alone.c', dependencies: [training, tenon_dep])
if mpi.found()
  executable('distributed', 'distributed.c', 'team_mpi.c', dependencies: [training, tenon_dep, tenon_mpi_dep])
  executable('distributed-cnn', 'cnn.c', 'team_mpi.c', dependencies: [training, tenon_dep, tenon_mpi_dep])
endif
executable(
  'classify',
  'classify.c',
  'config.c',
  'image.c',
  'labels.c',
  'settings.c',
  dependencies: [dependency('libcjson'), dependency('stb'), libm, tenon_dep],
)
executable('fit_line', 'fit_line.c', dependencies: tenon_dep)

# Nothing else needs these libraries, so the other examples build without them.
speech = []
foreach name : ['espeak-ng', 'libutf8proc', 'sndfile']
  speech += dependency(name, required: false, disabler: true)
endforeach
executable(
  'speak',
  'speak.c',
  'phonemes.c',
  'settings.c',
  'voice.c',
  dependencies: [speech, dependency('libcjson'), libm, tenon_dep],
)
