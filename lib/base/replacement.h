// Replacing a file whole, and leaving no other file behind.
#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <string_view>

namespace tenon {

// A new file that takes its target's name once it is whole. A kill or a failure leaves the old file
// or the new. Only the name is replaced: what a link of that name leads to is never written.
//
// The file has no name while it is written, so a kill frees it. It has a hidden one just before it
// is renamed, and throughout on a file system without O_TMPFILE. A later replacement in the same
// folder removes such a file if its writer has died.
class Replacement {
 public:
  // With no `permissions`, the umask decides them.
  Replacement(std::string target, std::optional<mode_t> permissions);
  Replacement(const Replacement&) = delete;
  Replacement& operator=(const Replacement&) = delete;
  ~Replacement();

  void write(const void* data, size_t bytes);
  // Puts the file in place, so that it survives a power cut.
  void commit();
  // The same without waiting for the disk, for a file whose reader checks it.
  void commit_unsynced();

 private:
  explicit Replacement(std::string target);

  [[noreturn]] void refuse(const char* action) const;
  void claim() const;
  void create_named();
  bool link_as(const std::string& path) const;
  void copy_to_named(bool synced);
  void flush(bool synced) const;
  void publish(bool synced);

  std::string target_;
  std::string folder_;
  std::optional<mode_t> permissions_;
  std::string temporary_;  // Empty while the file has no hidden name.
  int descriptor_ = -1;
  int unlinkable_ = -1;  // The unnamed file, while it is being copied.
};

// With its last slash, or empty.
inline std::string folder_of(std::string_view path) {
  return std::string(path.substr(0, path.rfind('/') + 1));
}

}  // namespace tenon
