# What a user of simulator.h depends on.
simulator_dep = declare_dependency(
  dependencies: cuda_headers,
  include_directories: include_directories('.'),
)
