project('highway', version: '1.4.0')

headers = declare_dependency(include_directories: include_directories('.', is_system: true))
