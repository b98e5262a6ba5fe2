sources += files(
  'buffer.cpp',
  'counted_source.cpp',
  'pool.cpp',
  'workers.cpp',
)
