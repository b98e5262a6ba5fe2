sources += files(
  'large_angle.cpp',
  'levels.cpp',
  'machine_arithmetic.cpp',
  'machine_conversions.cpp',
  'machine_functions.cpp',
  'machine_transfers.cpp',
  'move.cpp',
  'philox.cpp',
  'reduce.cpp',
  'scan.cpp',
  'sort.cpp',
  'staging.cpp',
)
