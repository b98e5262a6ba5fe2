// Makes the library meet file systems that lack things, and die at a chosen instant of a save.
#pragma once

namespace tenon::testing {

struct FileSystem {
  bool has_unnamed_files = true;
  bool has_links = true;
  void (*before_rename)() = nullptr;
};

// Set it in a child, so that no other test meets it.
inline FileSystem file_system;

}  // namespace tenon::testing
