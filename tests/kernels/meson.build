suites += {
  'kernels': files(
  ),
}
