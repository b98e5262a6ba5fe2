// Small zip archives, as seeds for the fuzzer.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace tenon::testing {

struct ZipLayout {
  bool deflated = false;
  bool zip64 = false;
};

// The lowest bytes of a number, the least first.
inline std::string low_bytes(uint64_t number, size_t count) {
  std::string bytes;
  for (; bytes.size() < count; number >>= 8) bytes += static_cast<char>(number);
  return bytes;
}

inline uint32_t crc_of(const std::string& data) {
  uint32_t crc = UINT32_MAX;
  for (unsigned char byte : data) {
    crc ^= byte;
    for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1) ^ (crc % 2 * 0xEDB88320);
  }
  return ~crc;
}

// Takes each file's name and data. Deflate's one block is left uncompressed, so that a change to
// it reaches the parser behind.
inline std::string write_zip(const std::vector<std::pair<std::string, std::string>>& files,
                             ZipLayout layout) {
  auto narrow = [&](uint64_t number) { return low_bytes(layout.zip64 ? UINT32_MAX : number, 4); };
  auto zeros = [](size_t count) { return low_bytes(0, count); };
  std::string archive;
  std::string directory;
  for (const auto& [name, data] : files) {
    std::string packed = data;
    if (layout.deflated)
      packed.insert(0, '\1' + low_bytes(data.size(), 2) + low_bytes(~data.size(), 2));
    std::string extra;
    if (layout.zip64) {
      extra = low_bytes(1, 2) + low_bytes(24, 2) + low_bytes(data.size(), 8) +
              low_bytes(packed.size(), 8) + low_bytes(archive.size(), 8);
    }
    const std::string fields = low_bytes(45, 4) + low_bytes(layout.deflated ? 8 : 0, 6) +
                               low_bytes(crc_of(data), 4) + narrow(packed.size()) +
                               narrow(data.size()) + low_bytes(name.size(), 2) +
                               low_bytes(extra.size(), 2);
    directory.append("PK\1\2" + zeros(2)).append(fields + zeros(10) + narrow(archive.size()));
    directory.append(name).append(extra);
    archive.append("PK\3\4").append(fields).append(name).append(extra).append(packed);
  }
  const size_t start = archive.size();
  archive += directory;
  if (layout.zip64) {
    archive += "PK\6\6" + low_bytes(44, 20) + low_bytes(files.size(), 8) +
               low_bytes(files.size(), 8) + low_bytes(directory.size(), 8) + low_bytes(start, 8) +
               "PK\6\7" + zeros(4) + low_bytes(start + directory.size(), 8) + low_bytes(1, 4);
  }
  return archive + "PK\5\6" + zeros(4) + low_bytes(files.size(), 2) + low_bytes(files.size(), 2) +
         narrow(directory.size()) + narrow(start) + zeros(2);
}

}  // namespace tenon::testing
