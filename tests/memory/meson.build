suites += {
  'memory': files(
  ),
}
