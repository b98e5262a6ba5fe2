// Reads the IDX files of bytes in which MNIST and Fashion-MNIST come, gzipped or not.
#ifndef IDX_H
#define IDX_H

#include <stdint.h>

typedef struct {
  int64_t count;
  uint8_t* bytes;  // count * item_bytes of them, for the caller to free.
} Idx;

// Reads FOLDER/NAME or FOLDER/NAME.gz, whose items must each have `item_bytes`. If it cannot, it
// says why on standard error, naming the file, and exits.
Idx idx_read(const char* folder, const char* name, int64_t item_bytes);

#endif
