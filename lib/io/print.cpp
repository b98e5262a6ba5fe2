#include "io/print.h"

#include <algorithm>
#include <vector>

#include "io/numerals.h"
#include "runtime/evaluate.h"
#include "runtime/host.h"

namespace tenon::io {
namespace {

constexpr int64_t kEdge = 3;           // Entries shown at each end of a long axis.
constexpr int64_t kMaxPrecision = 17;  // Enough to tell any two f64 apart.
constexpr size_t kLineWidth = 80;

// What is shown of one axis: its first entries, and either as many of its last or none.
struct Window {
  int64_t size;
  int64_t head;
  int64_t tail = 0;

  int64_t shown() const { return head + tail; }
  bool has_gap() const { return shown() < size; }
};
using Windows = std::vector<Window>;

int64_t shown_count(const Windows& windows) {
  int64_t count = 1;
  for (const Window& window : windows) count *= window.shown();
  return count;
}

// Edges alone leave too much of a tensor with many axes, so outer ones then keep only one entry.
Windows choose_windows(IntSpan shape, int64_t max_elements) {
  Windows windows;
  for (int64_t size : shape) windows.push_back({size, size});
  if (shown_count(windows) <= max_elements) return windows;
  for (Window& window : windows) {
    if (window.size > 2 * kEdge) window.head = window.tail = kEdge;
  }
  for (Window& window : windows) {
    if (shown_count(windows) > max_elements) window = {window.size, 1};
  }
  return windows;
}

// A view with the shown elements in order, so that no others leave the device.
Tensor shown_part(const Work& work, const Tensor& x, const Windows& windows) {
  if (std::ranges::none_of(windows, &Window::has_gap)) return x;
  evaluate(work, {&x, 1});
  Strides whole = contiguous_strides(x.shape());
  Shape shape;
  Strides strides;
  auto add_axis = [&](int64_t size, int64_t stride) {
    shape.push_back(size);
    strides.push_back(stride);
  };
  for (size_t axis = 0; axis < windows.size(); ++axis) {
    const Window& window = windows[axis];
    if (window.tail > 0) add_axis(2, (window.size - window.tail) * whole[axis]);
    if (window.head > 1) add_axis(window.head, whole[axis]);
  }
  return record(Primitive::kStrided, {detach(x)}, pack(attr::Strided{0, strides}, shape));
}

template <class T>
std::vector<T> read_as(const Work& work, const Tensor& x, DType dtype) {
  std::vector<T> values(byte_count(dtype, x.shape()) / sizeof(T));
  to_host(work, x, dtype, values.data(), values.size() * sizeof(T));
  return values;
}

std::vector<std::string> write_elements(const Work& work, const Tensor& x, int precision) {
  std::vector<std::string> words;
  switch (category(x.dtype())) {
    case Category::kBool:
      for (uint8_t value : read_as<uint8_t>(work, x, DType::kBool)) {
        words.emplace_back(value != 0 ? "true" : "false");
      }
      return words;
    case Category::kInteger:
      if (x.dtype() == DType::kU64) {
        for (uint64_t value : read_as<uint64_t>(work, x, x.dtype())) words.push_back(concat(value));
        return words;
      }
      for (int64_t value : read_as<int64_t>(work, x, DType::kI64)) words.push_back(concat(value));
      return words;
    case Category::kFloat:
      return write_floats(read_as<double>(work, x, DType::kF64), precision);
    case Category::kComplex:
      break;
  }
  auto parts = write_floats(read_as<double>(work, x, DType::kComplex128), precision);
  for (size_t i = 0; i < parts.size(); i += 2) {
    words.push_back(concat(parts[i], parts[i + 1].starts_with('-') ? "" : "+", parts[i + 1], "i"));
  }
  return words;
}

// Sets words in nested brackets.
class Layout {
 public:
  Layout(const Windows& windows, size_t width)
      : windows_(windows), width_(width), position_(windows.size()), text_(windows.size(), '[') {}

  // Writes the next word, and whatever comes between it and the one after.
  void add(const std::string& word) {
    text_.append(width_ - word.size(), ' ') += word;
    for (size_t depth = windows_.size(); depth > 0; --depth) {
      const Window& window = windows_[depth - 1];
      int64_t done = ++position_[depth - 1];
      if (done == window.head && window.has_gap()) separate(depth, 3) += "...";
      if (done < window.shown()) {
        separate(depth, width_).append(windows_.size() - depth, '[');
        return;
      }
      position_[depth - 1] = 0;
      text_ += ']';
    }
  }

  const std::string& text() const { return text_; }

 private:
  // Between two entries that are inside `depth` brackets.
  std::string& separate(size_t depth, size_t next_width) {
    text_ += ',';
    size_t column = text_.size() - line_start_;
    size_t inner_axes = windows_.size() - depth;
    if (inner_axes == 0 && column + 1 + next_width + depth <= kLineWidth) return text_ += ' ';
    line_start_ = text_.append(inner_axes > 1 ? 2 : 1, '\n').size();
    return text_.append(depth, ' ');
  }

  const Windows& windows_;
  size_t width_;
  Ints position_;
  std::string text_;
  size_t line_start_ = 0;
};

}  // namespace

std::string to_text(const Work& work, const Tensor& x, int64_t precision, int64_t max_elements) {
  if (precision < 0 || precision > kMaxPrecision) {
    fail(Code::kInvalidArgument, "precision is ", precision, ", not from 0 to ", kMaxPrecision);
  }
  if (max_elements < 1) {
    fail(Code::kInvalidArgument, "max_elements is ", max_elements, ", and must be at least 1");
  }
  if (x.node().lineage.unbound) return concat(x);
  if (element_count(x.shape()) == 0) return concat(x, " []");

  Windows windows = choose_windows(x.shape(), max_elements);
  std::vector<std::string> words =
      write_elements(work, shown_part(work, x, windows), static_cast<int>(precision));
  Layout layout(windows, std::ranges::max(words, {}, &std::string::size).size());
  for (const std::string& word : words) layout.add(word);
  return concat(x, x.rank() == 0 ? " " : "\n", layout.text());
}

}  // namespace tenon::io
