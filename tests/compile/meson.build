suites += {
  'compile': files(
    'fuse_test.cpp',
    'key_test.cpp',
    'outline_test.cpp',
    'schedule_test.cpp',
    'simplify_test.cpp',
    'slots_test.cpp',
    'emit_test.cpp',
    'steps_test.cpp',
    'verify_test.cpp',
  ),
}
