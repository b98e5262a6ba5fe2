project('nlohmann_json', version: '3.12.0')

headers = declare_dependency(include_directories: include_directories('single_include', is_system: true))
