// The format: a magic string, a version, a length, a Python dictionary as text, and the elements.
#include "io/npy.h"

#include <algorithm>
#include <charconv>
#include <numeric>

#include "io/elements.h"
#include "io/lookalikes.h"
#include "io/safetensors.h"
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

// What a type that is no plain number holds, by the first letter of its code. Otherwise null.
const char* other_contents(std::string_view code) {
  if (code.starts_with('O')) return "pickled Python objects";
  if (code.starts_with('U')) return "strings of text";
  if (code.starts_with('S')) return "strings of bytes";
  if (code.starts_with('M')) return "dates and times";
  if (code.starts_with('m')) return "spans of time";
  if (code.starts_with('V')) return "raw bytes, which is how NumPy saves bf16 and 8-bit floats";
  return nullptr;
}

class HeaderReader {
 public:
  HeaderReader(const Stream& stream, std::string_view text) : stream_(stream), rest_(text) {}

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
  [[noreturn]] void refuse() const { stream_.refuse("its npy header is malformed"); }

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
    if (take("[")) stream_.refuse("it holds records with named fields, and not plain numbers");
    std::string_view code = quoted();
    header_.big_endian = code.starts_with('>');
    code.remove_prefix(std::min(code.find_first_not_of("<>|="), code.size()));
    if (const char* contents = other_contents(code)) {
      stream_.refuse("it holds ", contents, " (NumPy's \"", code, "\"), and not plain numbers");
    }
    if (code == "f12" || code == "f16" || code == "c24" || code == "c32") {
      stream_.refuse("it holds long doubles, which Tenon lacks; save it as float64 or complex128");
    }
    const auto* found = std::ranges::find(kTypeCodes, code);
    if (code.empty() || found == kTypeCodes.end()) {
      stream_.refuse("it has NumPy's type \"", code, "\", which Tenon lacks");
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

  const Stream& stream_;
  std::string_view rest_;
  Header header_;
};

Header read_header(Stream& stream) {
  if (stream.left() < kMagic.size() || stream.text(kMagic.size()) != kMagic) {
    stream.refuse("it is not an npy file");
  }
  auto version = stream.number<uint8_t>();
  if (version < 1 || version > 3) stream.refuse("it has npy version ", version, ", not 1 to 3");
  stream.number<uint8_t>();  // The minor version.
  uint32_t length = version == 1 ? stream.number<uint16_t>() : stream.number<uint32_t>();
  if (length > stream.left()) stream.refuse("it is cut short, within its header");
  if (length > kMaxNpyHeaderBytes) stream.refuse("its header is past the limit of 1 MiB");
  return HeaderReader(stream, stream.text(length)).read();
}

Type type_of(const Header& header) { return {header.dtype.value(), header.shape.value()}; }

void require_exact_size(const Stream& stream, const Type& type) {
  if (checked_bytes(type) == stream.left()) return;
  stream.refuse("it is cut short or damaged: it holds ", type, " in ", stream.left(), " bytes");
}

Tensor read_array(Device& device, Stream& stream, const Header& header) {
  Type type = type_of(header);
  if (!header.fortran_order.value()) return read_elements(device, stream, type, header.big_endian);
  std::ranges::reverse(type.shape);
  Axes reversed(type.shape.size());
  std::iota(reversed.begin(), reversed.end(), 0);
  std::ranges::reverse(reversed);
  return ops::permute(read_elements(device, stream, type, header.big_endian), reversed);
}

}  // namespace

Tensor read_npy(Device& device, Stream& stream) {
  Header header = read_header(stream);
  require_exact_size(stream, type_of(header));
  return read_array(device, stream, header);
}

Tensor npy_load(Device& device, std::string_view path) {
  Source source(path);
  if (is_safetensors(source)) source.refuse("it is a safetensors file; read it with store_load");
  if (source.text(0, kMagic.size()) != kMagic) refuse_lookalikes(source);
  RangeStream stream(source, 0, source.size());
  Header header = read_header(stream);
  // Another array may follow. Any other excess means that the header does not tell the truth.
  uint64_t start = source.size() - stream.left();
  std::optional<uint64_t> bytes = checked_bytes(type_of(header));
  if (!bytes || source.text(start + *bytes, kMagic.size()) != kMagic) {
    require_exact_size(stream, type_of(header));
  }
  return read_array(device, stream, header);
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

  Replacement file = replace(path);
  file.write(prefix.data(), prefix.size());
  file.write(&length, sizeof(length));
  file.write(header.data(), header.size());
  write_elements(work.device, file, *buffer, x.type());
  file.commit();
}

}  // namespace tenon::io
