# The installed command finds the library from its own folder, under any prefix.
up_to_prefix = '$ORIGIN'
foreach _ : get_option('bindir').split('/')
  up_to_prefix = up_to_prefix / '..'
endforeach

executable(
  'tenon',
  'bench.cpp',
  'console.cpp',
  'inputs.cpp',
  'inspect.cpp',
  'library.cpp',
  'main.cpp',
  'options.cpp',
  'run.cpp',
  dependencies: tenon_dep,
  install: true,
  install_rpath: up_to_prefix / get_option('libdir'),
  override_options: ['unity=on', 'unity_size=100'],
)
