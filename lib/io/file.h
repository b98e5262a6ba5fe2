// The files that are loaded and saved.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/error.h"
#include "base/replacement.h"

namespace tenon::io {

// A regular file, or the caller's memory. A file is read and never mapped, since a mapped file
// that shrinks raises a signal.
class Source {
 public:
  explicit Source(std::string_view path);
  Source(const void* data, size_t bytes);
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;
  ~Source();

  const std::string& name() const { return name_; }
  uint64_t size() const { return size_; }
  void read(uint64_t offset, void* to, size_t bytes) const;
  // As much of that range as there is.
  std::string text(uint64_t offset, size_t bytes) const;

  template <class... Parts>
  [[noreturn]] void refuse(const Parts&... parts) const {
    fail(Code::kFileError, name_, ": ", parts...);
  }

 private:
  std::string name_;
  int descriptor_ = -1;
  const char* memory_ = nullptr;
  uint64_t size_ = 0;
};

// A known number of bytes that are read in order, and may be decoded on the way.
class Stream {
 public:
  Stream(std::string name, uint64_t size) : name_(std::move(name)), left_(size) {}
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  virtual ~Stream() = default;

  const std::string& name() const { return name_; }
  uint64_t left() const { return left_; }
  void read(void* to, size_t bytes);
  std::string text(size_t bytes);
  // A little-endian one.
  template <std::integral T>
  T number() {
    T value = 0;
    read(&value, sizeof(value));
    return value;
  }

  template <class... Parts>
  [[noreturn]] void refuse(const Parts&... parts) const {
    fail(Code::kFileError, name_, ": ", parts...);
  }

 private:
  // Gives the next bytes, of which there is at least one. `left` no longer counts them.
  virtual void fetch(std::byte* to, size_t bytes) = 0;

  std::string name_;
  uint64_t left_;
};

// A range of a source, as it is.
class RangeStream final : public Stream {
 public:
  RangeStream(const Source& source, uint64_t offset, uint64_t size)
      : Stream(source.name(), size), source_(source), offset_(offset) {}

 private:
  void fetch(std::byte* to, size_t bytes) override;

  const Source& source_;
  uint64_t offset_;
};

// Starts a save. The new file gets the permissions of the one that `path` leads to.
Replacement replace(std::string_view path);

bool is_folder(const std::string& path);
bool exists(const std::string& path);
// Where a symbolic link points. Empty for anything else.
std::string link_text(const std::string& path);

}  // namespace tenon::io
