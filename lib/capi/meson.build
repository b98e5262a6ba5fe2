sources += files(
  'adapters.cpp',
  'call.cpp',
  'call_failure.cpp',
  'checked.cpp',
  'custom.cpp',
  'devices.cpp',
  'errors.cpp',
  'irregular.cpp',
  'lifetimes.cpp',
  'ownership.cpp',
  'table.cpp',
  'zero_copy.cpp',
)
subdir('shims')
