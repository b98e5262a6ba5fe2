sources += files(
  'levels.cpp',
)
