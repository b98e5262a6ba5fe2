sources += files(
  'borrow.cpp',
  'dlpack.cpp',
  'numerals.cpp',
  'print.cpp',
)
