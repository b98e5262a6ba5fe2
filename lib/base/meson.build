sources += files(
  'dims.cpp',
  'error.cpp',
  'lru.cpp',
  'opcode.cpp',
  'os.cpp',
  'scalar.cpp',
  'shape.cpp',
  'spin_lock.cpp',
)
