// The format: a magic string, a version, a length, a Python dictionary as text, and the elements.
#include "io/npy.h"

#include <algorithm>
#include <charconv>
#include <numeric>

#include "io/elements.h"
#include "ops/shape.h"
#include "runtime/evaluate.h"

namespace tenon::io {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";
constexpr size_t kMaxNpyHeaderBytes = 1 << 20;
// By DType. NumPy has no bf16.
constexpr std::array<std::string_view, 15> kTypeCodes = {
    "b1", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "", "f4", "f8", "c8", "c16"};

struct Header {
  std::optional<DType> dtype;
  std::optional<bool> fortran_order;
  std::optional<Shape> shape;
  bool big_endian = false;
};

class HeaderReader {
 public:
  HeaderReader(const Source& source, std::string_view text) : source_(source), rest_(text) {}

  Header read() {
    expect("{");
    while (!take("}")) {
      std::string_view key = quoted();
      expect(":");
      if (key == "descr") {
        read_type();
      } else if (key == "shape") {
        read_shape();
      } else if (key == "fortran_order") {
        header_.fortran_order = take("True");
        if (!*header_.fortran_order) expect("False");
      } else {
        refuse();
      }
      take(",");
    }
    if (!header_.dtype || !header_.fortran_order || !header_.shape) refuse();
    return header_;
  }

 private:
  [[noreturn]] void refuse() const { source_.refuse("its npy header is malformed"); }

  bool take(std::string_view token) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }
  void expect(std::string_view token) {
    if (!take(token)) refuse();
  }
  std::string_view quoted() {
    std::string_view quote = take("\"") ? "\"" : "'";
    if (quote == "'") expect(quote);
    size_t end = rest_.find(quote);
    if (end == std::string_view::npos) refuse();
    return std::exchange(rest_, rest_.substr(end + 1)).substr(0, end);
  }

  void read_type() {
    if (take("[")) source_.refuse("it holds records with named fields, and not plain numbers");
    std::string_view code = quoted();
    header_.big_endian = code.starts_with('>');
    code.remove_prefix(std::min(code.find_first_not_of("<>|="), code.size()));
    if (code.starts_with('O')) source_.refuse("it holds Python objects, and not plain numbers");
    const auto* found = std::ranges::find(kTypeCodes, code);
    if (code.empty() || found == kTypeCodes.end()) {
      source_.refuse("it has the type \"", code, "\", which Tenon lacks");
    }
    header_.dtype = static_cast<DType>(found - kTypeCodes.begin());
  }

  void read_shape() {
    expect("(");
    Shape& shape = header_.shape.emplace();
    while (!take(")")) {
      shape.push_back(0);
      auto [end, error] = std::from_chars(rest_.begin(), rest_.end(), shape.back());
      if (error != std::errc() || shape.back() < 0) refuse();
      rest_ = {end, rest_.end()};
      take("L");  // Python 2's long integers.
      take(",");
    }
  }

  const Source& source_;
  std::string_view rest_;
  Header header_;
};

}  // namespace

Tensor npy_load(Device& device, std::string_view path) {
  Source source(path);
  if (source.text(0, kMagic.size()) != kMagic) {
    refuse_lookalikes(source);
    source.refuse("it is not an npy file");
  }
  uint8_t version = 0;
  source.read(kMagic.size(), &version, 1);
  if (version < 1 || version > 3) source.refuse("it has npy version ", version, ", not 1 to 3");
  uint32_t length = 0;
  size_t length_bytes = version == 1 ? 2 : 4;
  source.read(kMagic.size() + 2, &length, length_bytes);
  uint64_t start = kMagic.size() + 2 + length_bytes + length;
  if (start > source.size()) source.refuse("it is cut short, within its header");
  if (length > kMaxNpyHeaderBytes) source.refuse("its header is past the limit of 1 MiB");

  Header header = HeaderReader(source, source.text(start - length, length)).read();
  Type type = {header.dtype.value(), header.shape.value()};
  if (checked_bytes(type) != source.size() - start) {
    source.refuse("it is cut short or damaged: it holds ", type, " in ", source.size() - start,
                  " bytes");
  }
  if (!header.fortran_order.value())
    return read_elements(device, source, start, type, header.big_endian);
  std::ranges::reverse(type.shape);
  Axes reversed(type.shape.size());
  std::iota(reversed.begin(), reversed.end(), 0);
  std::ranges::reverse(reversed);
  return ops::permute(read_elements(device, source, start, type, header.big_endian), reversed);
}

void npy_save(const Work& work, const Tensor& x, std::string_view path) {
  std::string_view code = kTypeCodes[static_cast<size_t>(x.dtype())];
  if (code.empty()) fail(Code::kUnsupported, "npy cannot hold ", x, "; cast it to f32 first");
  Ref<Buffer> buffer = buffer_of(work, x);

  std::string header = concat("{'descr': '", size_of(x.dtype()) == 1 ? "|" : "<", code,
                              "', 'fortran_order': False, 'shape': (");
  for (int64_t size : x.shape()) header += concat(size, ", ");
  header += "), }";
  // The elements start at a multiple of 64 bytes, after a newline.
  const std::string prefix = concat(kMagic, std::string_view("\x01\x00", 2));
  uint16_t length = 0;
  header.append(63 - (prefix.size() + sizeof(length) + header.size()) % 64, ' ') += '\n';
  length = static_cast<uint16_t>(header.size());

  Replacement file(path);
  file.write(prefix.data(), prefix.size());
  file.write(&length, sizeof(length));
  file.write(header.data(), header.size());
  write_elements(work.device, file, *buffer, x.type());
  file.commit();
}

}  // namespace tenon::io
