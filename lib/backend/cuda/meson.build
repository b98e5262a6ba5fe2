cuda_sources = files(
  'dispatch.cpp',
  'kernel.cpp',
  'shared_library.cpp',
  'simple_epilogue.cpp',
)
cuda_sources += custom_target(
  capture: true,
  command: [find_program('../../../tools/embed.sh'), '@INPUT@'],
  input: device_files,
  output: 'device_files.cpp',
)
