# From base to capi, a folder includes only those before it. Each is compiled as one file, since
# most of a source's time would go on the same headers and templates.
sources += files(
  'base/unity.cpp',
  'memory/unity.cpp',
  'graph/unity.cpp',
  'ops/unity.cpp',
  'autodiff/unity.cpp',
  'plan/unity.cpp',
  'compile/unity.cpp',
  'runtime/unity.cpp',
  'io/unity.cpp',
  'nn/unity.cpp',
  'onnx/unity.cpp',
  'onnx/ops/unity.cpp',
  'onnx/save/unity.cpp',
  'capi/unity.cpp',
  'capi/shims/unity.cpp',
  'capi/table.cpp',  # Apart, so that a test can link a smaller table in its place.
  'backend/cpu/unity.cpp',
  'backend/cpu/linalg/unity.cpp',
)

cuda_sources = [
  files('backend/cuda/unity.cpp'),
  custom_target(
    capture: true,
    command: [find_program('../tools/embed.sh'), '@INPUT@'],
    input: device_files,
    output: 'device_files.cpp',
  ),
]
