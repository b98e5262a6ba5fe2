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

// Reads up to `bytes`, and stops short only at the proper end of the file.
static size_t read_some(gzFile file, const char* path, void* data, size_t bytes) {
  const size_t got = gzfread(data, 1, bytes, file);
  int status = Z_OK;
  gzerror(file, &status);
  if (status == Z_ERRNO) fail(path, strerror(errno));
  if (status == Z_BUF_ERROR) fail(path, "the file is cut short");
  if (status != Z_OK) fail(path, "the compressed data is damaged");
  return got;
}

static void read_all(gzFile file, const char* path, void* data, size_t bytes) {
  if (read_some(file, path, data, bytes) < bytes) fail(path, "the file is cut short");
}

static int64_t read_number(gzFile file, const char* path) {
  uint8_t big_endian[4];
  read_all(file, path, big_endian, sizeof big_endian);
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

  idx.bytes = malloc(idx.count * item_bytes);
  if (!idx.bytes) fail(path, "the header claims more items than memory holds");
  read_all(file, path, idx.bytes, idx.count * item_bytes);
  // Reading on to the end also has zlib test its checksum.
  uint8_t extra = 0;
  if (read_some(file, path, &extra, 1) != 0) fail(path, "the file is longer than its header says");
  gzclose(file);
  return idx;
}
