#include "idx.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { kUnsignedBytes = 0x08, kLongestPath = 4096 };

static void fail(const char* path, const char* cause) {
  fprintf(stderr, "error: %s: %s\n", path, cause);
  exit(1);
}

// Asks for `capacity` bytes, and fails unless it gets `bytes`.
static void read_exactly(gzFile file, const char* path, void* data, size_t bytes, size_t capacity) {
  const size_t got = gzfread(data, 1, capacity, file);
  int status = Z_OK;
  gzerror(file, &status);
  if (status == Z_ERRNO) fail(path, strerror(errno));
  if (status != Z_OK && status != Z_BUF_ERROR) fail(path, "the compressed data is damaged");
  if (status == Z_BUF_ERROR || got < bytes) fail(path, "the file is cut short");
  if (got > bytes) fail(path, "the file is longer than its header says");
}

static int64_t read_number(gzFile file, const char* path) {
  uint8_t big_endian[4];
  read_exactly(file, path, big_endian, 4, 4);
  int64_t number = 0;
  for (int i = 0; i < 4; ++i) number = number << 8 | big_endian[i];
  return number;
}

// zlib reads a file that is not gzipped as it is.
static gzFile open_either(const char* folder, const char* name, char path[kLongestPath]) {
  const int length = snprintf(path, kLongestPath, "%s/%s.gz", folder, name);
  if (length >= kLongestPath) fail(folder, strerror(ENAMETOOLONG));
  gzFile file = gzopen(path, "rb");
  if (!file && errno == ENOENT) {
    path[length - strlen(".gz")] = '\0';
    file = gzopen(path, "rb");
  }
  if (!file) fail(path, errno == ENOENT ? "no such file, with or without .gz" : strerror(errno));
  return file;
}

Idx idx_read(const char* folder, const char* name, int64_t item_bytes) {
  char path[kLongestPath];
  gzFile file = open_either(folder, name, path);

  const int64_t magic = read_number(file, path);
  const int64_t rank = magic & 0xff;
  if (magic >> 8 != kUnsignedBytes || rank == 0) fail(path, "not an IDX file of bytes");
  Idx idx = {read_number(file, path), NULL};
  int64_t found_bytes = 1;
  for (int64_t axis = 1; axis < rank && found_bytes <= item_bytes; ++axis) {
    found_bytes *= read_number(file, path);
  }
  if (found_bytes != item_bytes) fail(path, "its items have the wrong size");
  if (idx.count == 0) fail(path, "the file holds no items");

  // Asking for a byte too many makes zlib read on to the end, where it tests its checksum.
  const size_t bytes = idx.count * item_bytes;
  idx.bytes = malloc(bytes + 1);
  if (!idx.bytes) fail(path, "the header claims more items than memory holds");
  read_exactly(file, path, idx.bytes, bytes, bytes + 1);
  gzclose(file);
  return idx;
}
