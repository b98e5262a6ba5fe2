// The format: each file's header and data, a directory of them all, and a record that locates the
// directory. Sizes and checksums are taken from the directory, since a writer that cannot seek
// leaves them out of the headers.
#include "io/zip.h"

#include <zlib.h>

#include <algorithm>
#include <cstring>
#include <optional>

namespace tenon::io {
namespace {

constexpr std::string_view kHeaderMark = "PK\x03\x04";
constexpr std::string_view kEntryMark = "PK\x01\x02";
constexpr std::string_view kEndMark = "PK\x05\x06";
constexpr std::string_view kEnd64Mark = "PK\x06\x06";
constexpr std::string_view kLocator64Mark = "PK\x06\x07";

constexpr uint16_t kStored = 0;
constexpr uint16_t kDeflated = 8;
constexpr uint16_t kEncrypted = 1;     // A flag.
constexpr uint64_t kMostRatio = 1032;  // Deflate spends at least two bits on 258 bytes.
constexpr uint64_t kMaxDirectoryBytes = 100'000'000;

// Takes little-endian fields off the front of some bytes.
class Fields {
 public:
  Fields(const Source& source, std::string_view bytes) : source_(source), rest_(bytes) {}

  bool empty() const { return rest_.empty(); }
  size_t left() const { return rest_.size(); }
  std::string_view take(size_t bytes) {
    if (bytes > rest_.size()) refuse();
    return std::exchange(rest_, rest_.substr(bytes)).substr(0, bytes);
  }
  template <class T>
  T take() {
    T value = 0;
    std::memcpy(&value, take(sizeof(T)).data(), sizeof(T));
    return value;
  }
  void expect(std::string_view mark) {
    if (take(mark.size()) != mark) refuse();
  }

 private:
  [[noreturn]] void refuse() const { source_.refuse("its zip directory is damaged"); }

  const Source& source_;
  std::string_view rest_;
};

struct Directory {
  uint64_t count = 0;  // Some writers let it wrap at 16 bits.
  uint64_t size = 0;
  uint64_t offset = 0;
};

// Only a comment follows the end record.
uint64_t find_end_record(const Source& source) {
  constexpr size_t kRecordBytes = 22;
  const uint64_t start = source.size() - std::min<uint64_t>(source.size(), kRecordBytes + 0xFFFF);
  const std::string tail = source.text(start, source.size() - start);
  for (size_t at = tail.size(); at >= kRecordBytes; --at) {
    Fields record(source, std::string_view(tail).substr(at - kRecordBytes));
    if (record.take(kEndMark.size()) != kEndMark) continue;
    record.take(16);
    auto comment_bytes = record.take<uint16_t>();
    if (comment_bytes <= record.left()) return start + at - kRecordBytes;
  }
  source.refuse(
      "it is a zip archive, as NumPy's .npz and PyTorch's pickles are, but is cut short: it has no "
      "directory at its end");
}

Directory locate_directory(const Source& source) {
  constexpr size_t kLocatorBytes = 20;
  const uint64_t end = find_end_record(source);
  const std::string before = source.text(end - kLocatorBytes, kLocatorBytes);
  if (end < kLocatorBytes || !before.starts_with(kLocator64Mark)) {
    const std::string bytes = source.text(end + 10, 10);
    Fields record(source, bytes);
    return {.count = record.take<uint16_t>(),
            .size = record.take<uint32_t>(),
            .offset = record.take<uint32_t>()};
  }
  Fields locator(source, before);
  locator.take(8);
  const std::string bytes = source.text(locator.take<uint64_t>(), 56);
  Fields record(source, bytes);
  record.expect(kEnd64Mark);
  record.take(28);
  return {.count = record.take<uint64_t>(),
          .size = record.take<uint64_t>(),
          .offset = record.take<uint64_t>()};
}

// A number that is too large for its place in an entry is all ones there.
void read_large_numbers(const Source& source, std::string_view extras, ZipMember& member) {
  constexpr uint16_t kZip64 = 1;
  for (Fields fields(source, extras); fields.left() >= 4;) {
    auto kind = fields.take<uint16_t>();
    Fields extra(source, fields.take(fields.take<uint16_t>()));
    if (kind != kZip64) continue;
    for (uint64_t* number : {&member.size, &member.packed_size, &member.header_offset}) {
      if (*number == UINT32_MAX) *number = extra.take<uint64_t>();
    }
  }
}

ZipMember read_entry(const Source& source, Fields& directory) {
  ZipMember member;
  directory.expect(kEntryMark);
  directory.take(4);  // Versions.
  member.flags = directory.take<uint16_t>();
  member.method = directory.take<uint16_t>();
  directory.take(4);  // The time.
  member.checksum = directory.take<uint32_t>();
  member.packed_size = directory.take<uint32_t>();
  member.size = directory.take<uint32_t>();
  auto name_bytes = directory.take<uint16_t>();
  auto extra_bytes = directory.take<uint16_t>();
  auto comment_bytes = directory.take<uint16_t>();
  directory.take(8);  // The disk, and attributes.
  member.header_offset = directory.take<uint32_t>();
  member.name = directory.take(name_bytes);
  read_large_numbers(source, directory.take(extra_bytes), member);
  directory.take(comment_bytes);
  return member;
}

// The header repeats the name, which no checksum covers.
uint64_t find_data(const Source& source, const ZipMember& member) {
  constexpr size_t kHeaderBytes = 30;
  const std::string bytes = source.text(member.header_offset, kHeaderBytes + member.name.size());
  Fields header(source, bytes);
  header.expect(kHeaderMark);
  header.take(22);
  auto name_bytes = header.take<uint16_t>();
  auto extra_bytes = header.take<uint16_t>();
  if (name_bytes != member.name.size() || header.take(name_bytes) != member.name) {
    source.refuse("its zip directory is damaged: a file has another name in its own header");
  }
  return member.header_offset + kHeaderBytes + name_bytes + extra_bytes;
}

std::string method_name(uint16_t method) {
  if (method == 9) return "Deflate64";
  if (method == 12) return "bzip2";
  if (method == 14) return "LZMA";
  return method == 93 ? "Zstandard" : concat("zip's method ", method);
}

class Inflater {
 public:
  explicit Inflater(Stream& packed)
      : packed_(packed), input_(std::min<uint64_t>(packed.left(), 1 << 16)) {
    // A negative number of bits means that the data has no header of zlib's.
    if (inflateInit2(&state_, -MAX_WBITS) != Z_OK) throw std::bad_alloc();
  }
  Inflater(const Inflater&) = delete;
  Inflater& operator=(const Inflater&) = delete;
  ~Inflater() { inflateEnd(&state_); }

  // How many bytes it gave, which are fewer only if the data has ended. Nothing if it is damaged.
  std::optional<size_t> read(std::byte* to, uInt bytes) {
    state_.next_out = reinterpret_cast<Bytef*>(to);
    state_.avail_out = bytes;
    int status = Z_OK;
    while (status == Z_OK && state_.avail_out > 0) {
      if (state_.avail_in == 0) {
        state_.next_in = input_.data();
        state_.avail_in = std::min<uint64_t>(packed_.left(), input_.size());
        packed_.read(input_.data(), state_.avail_in);
      }
      status = inflate(&state_, Z_NO_FLUSH);
    }
    if (status == Z_MEM_ERROR) throw std::bad_alloc();
    if (status != Z_OK && status != Z_STREAM_END) return std::nullopt;
    return bytes - state_.avail_out;
  }

 private:
  Stream& packed_;
  std::vector<Bytef> input_;
  z_stream state_{};
};

class MemberStream final : public Stream {
 public:
  MemberStream(const Source& source, const ZipMember& member)
      : Stream(concat(source.name(), ": ", member.name), member.size),
        packed_(source, member.data_offset, member.packed_size),
        expected_checksum_(member.checksum) {
    if (member.method == kDeflated) inflater_.emplace(packed_);
  }

 private:
  // In pieces that zlib can count, and that are still in the cache for the checksum.
  void fetch(std::byte* to, size_t bytes) override {
    for (size_t done = 0; done < bytes;) {
      auto piece = static_cast<uInt>(std::min<size_t>(bytes - done, 1 << 18));
      if (!inflater_) {
        packed_.read(to + done, piece);
      } else if (inflater_->read(to + done, piece) != piece) {
        refuse("its deflated data is damaged or cut short");
      }
      checksum_ = crc32(checksum_, reinterpret_cast<const Bytef*>(to + done), piece);
      done += piece;
    }
    if (left() > 0) return;
    if (std::byte excess{}; inflater_ && inflater_->read(&excess, 1) != 0U) {
      refuse("it is damaged: its deflated data does not end at the size that the archive gives");
    }
    if (checksum_ != expected_checksum_) refuse("it is damaged: its CRC-32 checksum is wrong");
  }

  RangeStream packed_;
  std::optional<Inflater> inflater_;
  uLong expected_checksum_;
  uLong checksum_ = 0;
};

}  // namespace

bool is_zip(const Source& source) {
  const std::string mark = source.text(0, kHeaderMark.size());
  return mark == kHeaderMark || mark == kEndMark || mark == kEnd64Mark;
}

std::vector<ZipMember> list_zip(const Source& source) {
  const auto [count, size, offset] = locate_directory(source);
  if (offset > source.size() || size > source.size() - offset) {
    source.refuse("its zip directory is damaged: it lies outside the file");
  }
  if (size > kMaxDirectoryBytes) source.refuse("its zip directory is past the limit of 100 MB");
  std::vector<ZipMember> members;
  const std::string entries = source.text(offset, size);
  for (Fields directory(source, entries); !directory.empty();) {
    members.push_back(read_entry(source, directory));
  }
  if (members.size() != count && members.size() % 0x10000 != count) {
    source.refuse("its zip directory is damaged: it has ", members.size(), " of ", count,
                  " entries");
  }
  std::ranges::stable_sort(members, {}, &ZipMember::header_offset);
  for (size_t i = 0; i < members.size(); ++i) {
    ZipMember& member = members[i];
    uint64_t next = i + 1 < members.size() ? members[i + 1].header_offset : offset;
    member.data_offset = find_data(source, member);
    if (member.data_offset > next || member.packed_size > next - member.data_offset) {
      source.refuse("it is damaged, or is a zip bomb: its files overlap");
    }
  }
  return members;
}

void check_member(const Source& source, const ZipMember& member) {
  if ((member.flags & kEncrypted) != 0) source.refuse(member.name, ": it is encrypted");
  if (member.method != kStored && member.method != kDeflated) {
    source.refuse(member.name, ": it is compressed with ", method_name(member.method),
                  ", and only stored and deflated files can be read");
  }
  if (member.method == kStored ? member.size != member.packed_size
                               : member.size / kMostRatio > member.packed_size) {
    source.refuse(member.name, ": it is damaged: its ", member.packed_size,
                  " bytes cannot give the ", member.size, " that the archive claims");
  }
}

std::unique_ptr<Stream> open_member(const Source& source, const ZipMember& member) {
  return std::make_unique<MemberStream>(source, member);
}

}  // namespace tenon::io
