sources += files(
  'activation.cpp',
  'arithmetic.cpp',
  'complex.cpp',
  'contract.cpp',
  'decompose.cpp',
  'einsum.cpp',
  'logic.cpp',
  'operation.cpp',
  'promotion.cpp',
  'reduce.cpp',
  'transcendental.cpp',
)
