// Reading zip archives, zip64 included, whose files are stored or deflated.
#pragma once

#include <memory>
#include <vector>

#include "io/file.h"

namespace tenon::io {

struct ZipMember {
  std::string name;
  uint16_t flags = 0;
  uint16_t method = 0;
  uint32_t checksum = 0;
  uint64_t size = 0;
  uint64_t packed_size = 0;
  uint64_t header_offset = 0;
  uint64_t data_offset = 0;
};

bool is_zip(const Source& source);

// In the order that they lie in the archive. No two share a byte, which is how a small archive
// could claim to hold any amount.
std::vector<ZipMember> list_zip(const Source& source);

// Throws unless `open_member` can read it, and its packed bytes could give its size.
void check_member(const Source& source, const ZipMember& member);

// It inflates no more than is read. Reading the last byte verifies the size and the checksum.
std::unique_ptr<Stream> open_member(const Source& source, const ZipMember& member);

}  // namespace tenon::io
