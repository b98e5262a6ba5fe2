sources += files(
  'borrow.cpp',
  'dlpack.cpp',
  'elements.cpp',
  'file.cpp',
  'json.cpp',
  'npy.cpp',
  'numerals.cpp',
  'print.cpp',
  'safetensors.cpp',
  'store.cpp',
)
