sources += files(
  'levels.cpp',
  'move.cpp',
  'philox.cpp',
  'scan.cpp',
  'sort.cpp',
)
