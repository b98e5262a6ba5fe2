sources += files(
  'buffer.cpp',
  'pool.cpp',
  'workers.cpp',
)
