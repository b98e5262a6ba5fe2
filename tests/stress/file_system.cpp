// The linker's --wrap sends the library's calls here.
#include "file_system.h"

#include <fcntl.h>

#include <cerrno>
#include <cstdarg>
#include <utility>

using tenon::testing::file_system;

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {

int __real_open64(const char* path, int flags, ...);
int __real_linkat(int from_folder, const char* from, int to_folder, const char* to, int flags);
int __real_rename(const char* from, const char* to);

int __wrap_open64(const char* path, int flags, ...) {
  const bool is_unnamed = (flags & O_TMPFILE) == O_TMPFILE;
  if (is_unnamed && !file_system.has_unnamed_files) {
    errno = EOPNOTSUPP;
    return -1;
  }
  std::va_list rest;
  va_start(rest, flags);
  const mode_t mode = is_unnamed || (flags & O_CREAT) != 0 ? va_arg(rest, mode_t) : 0;
  va_end(rest);
  return __real_open64(path, flags, mode);
}

int __wrap_linkat(int from_folder, const char* from, int to_folder, const char* to, int flags) {
  if (file_system.has_links) return __real_linkat(from_folder, from, to_folder, to, flags);
  errno = EPERM;
  return -1;
}

int __wrap_rename(const char* from, const char* to) {
  if (file_system.before_rename != nullptr) std::exchange(file_system.before_rename, nullptr)();
  return __real_rename(from, to);
}
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
