project('protozero', version: '1.7.1')

headers = declare_dependency(include_directories: include_directories('include', is_system: true))
