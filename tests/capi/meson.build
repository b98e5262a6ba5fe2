suites += {
  'capi': files(
  ),
}
