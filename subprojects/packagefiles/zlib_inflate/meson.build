project('zlib_inflate', version: '1.3.1')

# The sources that inflate, for whatever depends on this to compile as its own.
sources = []
foreach name : ['adler32.c', 'crc32.c', 'inffast.c', 'inflate.c', 'inftrees.c', 'zutil.c']
  sources += files('zlib-1.3.1' / name)
endforeach
inflate = declare_dependency(
  include_directories: include_directories('zlib-1.3.1', is_system: true),
  sources: sources,
)
