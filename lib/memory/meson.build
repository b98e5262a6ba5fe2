sources += files(
  'buffer.cpp',
  'pool.cpp',
)
