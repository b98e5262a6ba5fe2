cuda_sources = files(
  'dispatch.cpp',
  'kernel.cpp',
  'launches.cpp',
  'loop_kernel.cpp',
  'loop_source.cpp',
  'shared_library.cpp',
  'simple_epilogue.cpp',
  'teams.cpp',
)
cuda_sources += custom_target(
  capture: true,
  command: [find_program('../../../tools/embed.sh'), '@INPUT@'],
  input: device_files,
  output: 'device_files.cpp',
)
