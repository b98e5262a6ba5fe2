sources += files(
  'dims.cpp',
  'error.cpp',
  'opcode.cpp',
  'os.cpp',
  'scalar.cpp',
  'shape.cpp',
  'spin_lock.cpp',
)
