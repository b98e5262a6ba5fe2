sources += files(
  'history.cpp',
  'node.cpp',
  'primitive.cpp',
  'sizes.cpp',
  'tensor.cpp',
  'variable.cpp',
)
