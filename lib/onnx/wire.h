// The fields of a message in the wire format of Protocol Buffers.
#pragma once

#include <bit>
#include <cstring>
#include <protozero/pbf_reader.hpp>
#include <string_view>

#include "base/error.h"

namespace tenon::onnx {

// Asking for it as what it is not throws.
class Field {
 public:
  using Wire = protozero::pbf_wire_type;

  // Takes the field that `message` has come to.
  explicit Field(protozero::pbf_reader& message)
      : number(message.tag()), wire_(message.wire_type()) {
    if (wire_ == Wire::varint) bits_ = message.get_uint64();
    if (wire_ == Wire::fixed32) bits_ = message.get_fixed32();
    if (wire_ == Wire::fixed64) bits_ = message.get_fixed64();
    if (wire_ != Wire::length_delimited) return;
    protozero::data_view view = message.get_view();
    bytes_ = {view.data(), view.size()};
  }

  // A text, or another message.
  std::string_view bytes() const {
    expect(Wire::length_delimited);
    return bytes_;
  }
  int64_t integer() const {
    expect(Wire::varint);
    return static_cast<int64_t>(bits_);
  }

  // These two visit the one number, or each of a packed list.
  template <class Visit>
  void for_each_integer(const Visit& visit) const {
    if (wire_ != Wire::length_delimited) return visit(integer());
    const char* end = bytes_.data() + bytes_.size();
    for (const char* next = bytes_.data(); next != end;) {
      visit(static_cast<int64_t>(protozero::decode_varint(&next, end)));
    }
  }
  template <std::floating_point T, class Visit>
  void for_each_real(const Visit& visit) const {
    std::string_view packed = bytes_;
    if (wire_ != Wire::length_delimited || packed.size() % sizeof(T) != 0) {
      expect(sizeof(T) == sizeof(float) ? Wire::fixed32 : Wire::fixed64);
      packed = {reinterpret_cast<const char*>(&bits_), sizeof(T)};
    }
    for (; !packed.empty(); packed.remove_prefix(sizeof(T))) {
      T value = 0;
      std::memcpy(&value, packed.data(), sizeof(T));
      visit(value);
    }
  }

  const uint32_t number;

 private:
  void expect(Wire wire) const {
    if (wire_ == wire) return;
    fail(Code::kFileError, "it is damaged, or is no ONNX model: a field has the wrong type");
  }

  Wire wire_;
  uint64_t bits_ = 0;
  std::string_view bytes_;
};

template <class Visit>
void for_each_field(std::string_view message, const Visit& visit) try {
  for (protozero::pbf_reader reader(message.data(), message.size()); reader.next();) {
    visit(Field(reader));
  }
} catch (const protozero::end_of_buffer_exception&) {
  fail(Code::kFileError, "it is cut short or damaged: a field runs past the end");
} catch (const protozero::exception& error) {
  fail(Code::kFileError, "it is damaged, or is no ONNX model: ", error.what());
}

}  // namespace tenon::onnx
