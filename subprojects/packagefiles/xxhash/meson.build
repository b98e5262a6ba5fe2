project('xxhash', version: '0.8.3')

headers = declare_dependency(include_directories: include_directories('.', is_system: true))
