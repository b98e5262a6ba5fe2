sources += files(
  'arena.cpp',
  'builder.cpp',
  'compile.cpp',
  'emit.cpp',
  'explain.cpp',
  'fuse.cpp',
  'key.cpp',
  'layout.cpp',
  'schedule.cpp',
  'simplify.cpp',
  'slots.cpp',
)
