sources += files(
  'channel_norm.cpp',
  'clip.cpp',
  'initialize.cpp',
  'loss.cpp',
  'methods.cpp',
  'optimizer.cpp',
  'random_state.cpp',
  'rotary.cpp',
)
