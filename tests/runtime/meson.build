suites += {
  'runtime': files(
  ),
}
