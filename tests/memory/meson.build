suites += {
  'memory': files(
    'pool_test.cpp',
    'reading_test.cpp',
    'run_queue_test.cpp',
    'workers_test.cpp',
  ),
}
