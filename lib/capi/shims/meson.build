# Generated from bindings/api; do not edit.
sources += files(
  'activations.cpp',
  'arithmetic.cpp',
  'contractions.cpp',
  'dimensions.cpp',
  'gradients.cpp',
  'logic.cpp',
  'losses.cpp',
  'optimizers.cpp',
  'programs.cpp',
  'reductions.cpp',
  'settings.cpp',
  'tensors.cpp',
  'transcendental.cpp',
)
