project('doctest', version: '2.5.3')

headers = declare_dependency(include_directories: include_directories('.', is_system: true))
