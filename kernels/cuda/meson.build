# NVRTC compiles these when the library runs, so they are embedded as text.
device_files = files(
  'failure.cuh',
  'failure.h',
)
