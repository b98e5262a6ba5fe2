# What `./dev bench` drives. They link the shared library, as a user's program does.
alias_target(
  'bench',
  executable(
    'bench-tenon',
    'tenon_models.cpp',
    'tenon_networks.cpp',
    'tenon_worker.cpp',
    'worker.cpp',
    dependencies: tenon_dep,
  ),
  executable('bench-peak', 'peak.cpp', cpp_args: '-ffp-contract=fast', dependencies: threads),
  executable(
    'bench-first-result',
    'first_result.c',
    dependencies: dependency('dl'),
    include_directories: public_includes,
  ),
)
