// Compiled images in a folder, which processes may share. An entry is a checksum and an image.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace tenon::cuda {

class DiskCache {
 public:
  // Creates the folder if need be, and throws kFileError if it cannot be written. `identity` is
  // all that images depend on apart from their sources.
  DiskCache(const std::string& folder, std::string_view identity);

  // Nothing if the entry is missing or damaged.
  std::optional<std::string> read(std::string_view source) const;
  // Replaces an entry whole, or not at all: a full disk costs only the next process's time.
  void write(std::string_view source, std::string_view image) const;

 private:
  std::string name_of(std::string_view source) const;

  std::string folder_;  // Absolute, with its last slash.
  std::string identity_;
};

}  // namespace tenon::cuda
