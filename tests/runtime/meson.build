suites += {
  'runtime': files(
    'cache_test.cpp',
    'fusion_test.cpp',
    'gradients_test.cpp',
    'laziness_test.cpp',
    'program_test.cpp',
    'random_graph_test.cpp',
    'random_graphs.cpp',
    'transaction_test.cpp',
    'variants_test.cpp',
  ),
}
