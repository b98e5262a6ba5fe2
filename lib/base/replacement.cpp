#include "base/replacement.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <ctime>
#include <system_error>
#include <utility>
#include <vector>

#include "base/error.h"

namespace tenon {
namespace {

constexpr std::string_view kPrefix = ".tenon-";
constexpr std::string_view kSuffix = ".tmp";

std::string prefix_of_this_host() {
  utsname system{};
  uname(&system);
  return concat(kPrefix, std::hash<std::string_view>()(system.nodename), "-");
}

// No name is used twice, so whoever removes an abandoned file cannot hit a successor.
std::string fresh_name() {
  static std::atomic<uint64_t> count{0};
  auto now = std::chrono::system_clock::now().time_since_epoch().count();
  return concat(prefix_of_this_host(), getpid(), "-", now, "-", count++, kSuffix);
}

// A writer holds a lock on its file for as long as it lives. Some network file systems have no
// locks, or keep them to one host, so another host's file must also have lain idle.
bool is_abandoned(int file, bool of_this_host) {
  constexpr time_t kIdleSeconds = 3600;
  struct stat status {};
  if (fstat(file, &status) != 0 || !S_ISREG(status.st_mode)) return false;
  bool unlocked = flock(file, LOCK_SH | LOCK_NB) == 0;
  if (!unlocked && errno == EWOULDBLOCK) return false;
  return (unlocked && of_this_host) || std::time(nullptr) - status.st_mtime > kIdleSeconds;
}

// Listing a large folder for each file saved in it would take quadratic time. So a process lists
// one at its first save, and then less often the larger it is.
bool is_time_to_list(const std::string& folder) {
  constexpr uint64_t kBytesPerSave = 64 << 10;
  static std::atomic<uint64_t> saves{0};
  struct stat status {};
  return stat(folder.c_str(), &status) == 0 && saves++ % (status.st_size / kBytesPerSave + 1) == 0;
}

void remove_abandoned_files(const std::string& folder) {
  const std::string own_prefix = prefix_of_this_host();
  DIR* listing = is_time_to_list(folder) ? opendir(folder.c_str()) : nullptr;
  if (listing == nullptr) return;
  while (const dirent* entry = readdir(listing)) {
    std::string_view name = entry->d_name;
    if (!name.starts_with(kPrefix) || !name.ends_with(kSuffix)) continue;
    int file =
        openat(dirfd(listing), entry->d_name, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (file < 0) continue;
    if (is_abandoned(file, name.starts_with(own_prefix))) {
      unlinkat(dirfd(listing), entry->d_name, 0);
    }
    close(file);
  }
  closedir(listing);
}

}  // namespace

Replacement::Replacement(std::string target)
    : target_(std::move(target)), folder_(folder_of(target_) + "./") {}

// It delegates so that the destructor runs if this throws.
Replacement::Replacement(std::string target, std::optional<mode_t> permissions)
    : Replacement(std::move(target)) {
  permissions_ = permissions;
  remove_abandoned_files(folder_);  // First, since they may be what fills the disk.
  descriptor_ = open(folder_.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, permissions_.value_or(0666));
  if (descriptor_ >= 0) {
    claim();
  } else {
    create_named();
  }
}

Replacement::~Replacement() {
  if (descriptor_ >= 0) close(descriptor_);
  if (unlinkable_ >= 0) close(unlinkable_);
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void Replacement::refuse(const char* action) const {
  fail(Code::kFileError, target_, ": cannot ", action,
       " it: ", std::generic_category().message(errno));
}

void Replacement::claim() const {
  while (flock(descriptor_, LOCK_EX) != 0 && errno == EINTR) {
  }
  // The umask may have taken some of them away.
  if (permissions_) fchmod(descriptor_, *permissions_);
}

// Until the file is locked, another writer may take it for abandoned.
void Replacement::create_named() {
  do {
    if (descriptor_ >= 0) close(std::exchange(descriptor_, -1));
    temporary_ = folder_ + fresh_name();
    descriptor_ = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                       permissions_.value_or(0666));
    if (descriptor_ < 0) refuse("create");
    claim();
  } while (access(temporary_.c_str(), F_OK) != 0 && errno == ENOENT);
}

void Replacement::write(const void* data, size_t bytes) {
  for (size_t done = 0; done < bytes;) {
    ssize_t count = ::write(descriptor_, static_cast<const char*>(data) + done, bytes - done);
    if (count < 0 && errno != EINTR) refuse("write");
    done += std::max<ssize_t>(count, 0);
  }
}

// Some file systems report a failed write only at a close. Closing a copy keeps the lock.
void Replacement::flush(bool synced) const {
  if (synced && fsync(descriptor_) != 0) refuse("write");
  int copy = fcntl(descriptor_, F_DUPFD_CLOEXEC, 0);
  if (copy >= 0 && close(copy) != 0) refuse("write");
}

bool Replacement::link_as(const std::string& path) const {
  std::string file = concat("/proc/thread-self/fd/", descriptor_);
  return linkat(AT_FDCWD, file.c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

// For a sandbox that has no /proc, or forbids links.
void Replacement::copy_to_named(bool synced) {
  unlinkable_ = std::exchange(descriptor_, -1);
  create_named();
  std::vector<char> block(1 << 20);
  for (off_t at = 0;;) {
    ssize_t count = pread(unlinkable_, block.data(), block.size(), at);
    if (count == 0) break;
    if (count < 0) refuse("write");
    write(block.data(), count);
    at += count;
  }
  flush(synced);
}

void Replacement::publish(bool synced) {
  flush(synced);
  if (temporary_.empty()) {
    // A link cannot replace a name, so only a new one can do without the hidden name.
    if (link_as(target_)) return;
    temporary_ = folder_ + fresh_name();
    if (!link_as(temporary_)) copy_to_named(synced);
  }
  if (rename(temporary_.c_str(), target_.c_str()) != 0) refuse("replace");
  temporary_.clear();
}

void Replacement::commit() {
  publish(/*synced=*/true);
  // The file is whole either way. This only hurries its name to the disk.
  close(descriptor_);
  descriptor_ = open(folder_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor_ >= 0) fsync(descriptor_);
}

void Replacement::commit_unsynced() { publish(/*synced=*/false); }

}  // namespace tenon
