# The stand-ins compute whole layers, so their arithmetic is optimised.
stand_in_support = static_library(
  'stand-in-support',
  'convolution.cpp',
  'stand_in.cpp',
  build_by_default: false,
  dependencies: cuda_headers,
  pic: true,
)

stand_ins = {
  'cublasLt': [files('cublas_stand_in.cpp'), 'optimization=2'],
  'cudnn': [files('cudnn_plan.cpp', 'cudnn_stand_in.cpp'), 'optimization=0'],
}
foreach name, parts : stand_ins
  real = meson.get_compiler('cpp').find_library(
    name,
    dirs: get_option('toolkit') / 'lib64',
    required: false,
  )
  if not real.found()
    continue
  endif
  simulator_libraries += shared_library(
    'tenon-simulator-' + name,
    parts[0],
    build_by_default: false,
    cpp_args: '-DTENON_DEVICE_DESCRIPTION="@0@"'.format(meson.current_source_dir() / 'h100.json'),
    dependencies: [real, simulator_dep, header_libraries, threads],
    link_with: stand_in_support,
    override_options: [parts[1]],
  )
endforeach
