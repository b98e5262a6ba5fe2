# Tests of the CUDA back end that need no GPU.
subdir('simulator')
