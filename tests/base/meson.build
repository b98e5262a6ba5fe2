suites += {
  'base': files(
  ),
}
