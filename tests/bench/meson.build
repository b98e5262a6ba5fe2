gpu_benchmarks = []
if has_cuda
  gpu_benchmarks += executable(
    'bench-conv-tiles',
    'conv_tiles.cpp',
    build_by_default: false,
    cpp_args: internal_args,
    dependencies: threads,
    include_directories: internal_includes,
    link_with: core,
    override_options: test_options,
  )
endif

# What `./dev bench` drives. They link the shared library, as a user's program does.
alias_target(
  'bench',
  gpu_benchmarks,
  executable(
    'bench-tenon',
    'clients.cpp',
    'tenon_loops.cpp',
    'tenon_models.cpp',
    'tenon_networks.cpp',
    'tenon_spectra.cpp',
    'tenon_worker.cpp',
    'worker.cpp',
    dependencies: [tenon_dep, threads],
  ),
  executable('bench-language', 'language_model.cpp', 'language_worker.cpp', dependencies: tenon_dep),
  executable('bench-bandwidth', 'bandwidth.cpp', dependencies: threads),
  executable('bench-peak', 'peak.cpp', cpp_args: '-ffp-contract=fast', dependencies: threads),
  executable(
    'bench-first-result',
    'first_result.c',
    dependencies: dependency('dl'),
    include_directories: public_includes,
  ),
)
