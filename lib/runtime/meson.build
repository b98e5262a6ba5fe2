sources += files(
  'device.cpp',
  'evaluate.cpp',
  'evaluation.cpp',
  'frame.cpp',
  'freeze.cpp',
  'gradients.cpp',
  'host.cpp',
  'plan_cache.cpp',
  'program.cpp',
  'transaction.cpp',
  'updates.cpp',
)
