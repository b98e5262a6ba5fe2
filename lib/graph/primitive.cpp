#include "graph/primitive.h"

namespace tenon {

std::string_view name(Primitive primitive) {
  static constexpr std::array<std::string_view, kPrimitiveCount> kNames = {
#define PRIMITIVE(enumerator, name, ...) name,
#include "graph/primitives.def"
  };
  return kNames[static_cast<size_t>(primitive)];
}

}  // namespace tenon
