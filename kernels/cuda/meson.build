# NVRTC compiles these when the library runs, so they are embedded as text.
device_files = files(
  'direct_sizes.h',
  'direct_sums.cuh',
  'end_run.cu',
  'failure.cuh',
  'failure.h',
  'geometry.h',
  'grid.cuh',
  'loop.cuh',
  'operations.cuh',
  'team.cuh',
  'types.cuh',
)
