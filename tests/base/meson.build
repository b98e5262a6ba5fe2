suites += {
  'base': files(
    'dims_test.cpp',
    'scalar_test.cpp',
  ),
}
