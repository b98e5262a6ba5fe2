# Generated from bindings/api; do not edit.
sources += files(
  'dimensions.cpp',
  'gradients.cpp',
  'programs.cpp',
  'settings.cpp',
  'tensors.cpp',
)
