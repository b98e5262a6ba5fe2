zlib = dependency('zlib')
