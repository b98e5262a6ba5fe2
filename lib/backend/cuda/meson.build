cuda_sources = files(
  'conv_layer.cpp',
  'cublas.cpp',
  'cudnn.cpp',
  'cudnn_descriptor.cpp',
  'direct_sums.cpp',
  'dispatch.cpp',
  'dot_kernel.cpp',
  'kernel.cpp',
  'launches.cpp',
  'library_conv.cpp',
  'loop_kernel.cpp',
  'loop_source.cpp',
  'shared_library.cpp',
  'simple_epilogue.cpp',
  'stages.cpp',
  'teams.cpp',
)
cuda_sources += custom_target(
  capture: true,
  command: [find_program('../../../tools/embed.sh'), '@INPUT@'],
  input: device_files,
  output: 'device_files.cpp',
)
