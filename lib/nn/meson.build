sources += files(
  'clip.cpp',
  'loss.cpp',
  'methods.cpp',
  'optimizer.cpp',
  'random_state.cpp',
)
