suites += {
  'memory': files(
    'workers_test.cpp',
  ),
}
