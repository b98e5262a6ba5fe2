suites += {
  'memory': files(
    'pool_test.cpp',
    'workers_test.cpp',
  ),
}
