sources += files(
  'custom.cpp',
  'history.cpp',
  'node.cpp',
  'node_index.cpp',
  'primitive.cpp',
  'sizes.cpp',
  'tensor.cpp',
  'variable.cpp',
)
