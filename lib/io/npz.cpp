#include "io/npz.h"

#include <unistd.h>

#include <algorithm>

#include "io/json.h"
#include "io/lookalikes.h"
#include "io/npy.h"
#include "io/zip.h"

namespace tenon::io {
namespace {

constexpr std::string_view kEnding = ".npy";

// macOS adds a namesake of each file that it zips, to hold the file's attributes.
bool is_array(const ZipMember& member) {
  return member.name.ends_with(kEnding) && !member.name.starts_with("__MACOSX/");
}

std::string_view name_of(const ZipMember& array) {
  return std::string_view(array.name).substr(0, array.name.size() - kEnding.size());
}

// Zip allows any bytes in a name, and a store only what it could save.
void check_name(const Source& source, const ZipMember& array) {
  std::string_view name = name_of(array);
  if (!is_utf8(name) || name.find('\0') != std::string_view::npos) {
    source.refuse("the name ", excerpt(name), " is not UTF-8 text");
  }
  if (name == "__metadata__") source.refuse("it has an array ", name, ", a name that is reserved");
}

std::vector<ZipMember> list_arrays(const Source& source) {
  std::vector<ZipMember> members = list_zip(source);
  if (!members.empty() && std::ranges::none_of(members, is_array)) {
    refuse_archive(source, members.front().name);
  }
  std::erase_if(members, [](const ZipMember& member) { return !is_array(member); });
  for (const ZipMember& array : members) {
    check_name(source, array);
    check_member(source, array);
  }
  return members;
}

// An archive may hold a thousand times its own size. The system would grant that memory array by
// array, and kill the process once enough had been inflated.
void check_room(const Device& device, const Source& source, std::span<const ZipMember> arrays) {
  constexpr uint64_t kUsualHeaderBytes = 256;
  uint64_t total = 0;
  for (const ZipMember& array : arrays)
    total += array.size - std::min(array.size, kUsualHeaderBytes);
  int64_t room = device.option(Option::kMemoryLimit);
  if (room == 0 && device.backend().place().is_host()) {
    room = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  }
  if (room > 0 && std::cmp_greater(total, room)) {
    fail(Code::kOutOfMemory, source.name(), ": its arrays take at least ", total,
         " bytes, and the device's memory is limited to ", room);
  }
}

}  // namespace

void read_npz(Device& device, const Source& source, Store& store) {
  const std::vector<ZipMember> arrays = list_arrays(source);
  check_room(device, source, arrays);
  // Of two with one name the later is kept, as NumPy keeps it: that is how an archive is updated.
  for (const ZipMember& array : arrays) {
    store.put({std::string(name_of(array)), read_npy(device, *open_member(source, array))});
  }
}

}  // namespace tenon::io
