// What a handle can refer to.
#pragma once

#include <memory>
#include <string>
#include <variant>

#include "capi/enums.h"
#include "graph/variable.h"

namespace tenon {

class Callable;
struct CustomCall;
class Runnable;
class Updates;
namespace io {
class Store;
}
namespace nn {
class Optimizer;
}

namespace capi {

// What these two own is kept in their entries.
struct DeviceScope {};
struct InnerScope {};

struct Custom;

struct Mapping {
  Ref<Buffer> buffer;
  int64_t bytes;
};

// In the order of Kind.
using Object =
    std::variant<std::monostate, DeviceScope, InnerScope, std::shared_ptr<Error>,
                 std::shared_ptr<std::string>, Tensor, Ref<Variable>, std::shared_ptr<Updates>,
                 std::shared_ptr<nn::Optimizer>, std::shared_ptr<Runnable>, Mapping,
                 std::shared_ptr<Custom>, std::shared_ptr<CustomCall>, std::shared_ptr<io::Store>,
                 std::shared_ptr<Callable>>;

inline Kind kind_of(const Object& object) { return static_cast<Kind>(object.index()); }

template <class T, size_t Index = 0>
constexpr Kind kind_holding() {
  if constexpr (std::is_same_v<T, std::variant_alternative_t<Index, Object>>) {
    return static_cast<Kind>(Index);
  } else {
    return kind_holding<T, Index + 1>();
  }
}

constexpr bool is_scope(Kind kind) { return kind == Kind::kDevice || kind == Kind::kScope; }

// As messages name it.
constexpr std::string_view describe(Kind kind) {
  switch (kind) {
    case Kind::kNone:
      return "0";
    case Kind::kDevice:
      return "a device";
    case Kind::kScope:
      return "a scope";
    case Kind::kError:
      return "an error";
    case Kind::kText:
      return "a text";
    case Kind::kTensor:
      return "a tensor";
    case Kind::kVariable:
      return "a variable";
    case Kind::kUpdates:
      return "a set of updates";
    case Kind::kOptimizer:
      return "an optimizer";
    case Kind::kProgram:
      return "a program";
    case Kind::kMapping:
      return "a mapping";
    case Kind::kCustom:
      return "a family of custom ops";
    case Kind::kCall:
      return "a callback's call";
    case Kind::kStore:
      return "a store";
    case Kind::kFunction:
      return "a function";
  }
  return {};
}

}  // namespace capi
}  // namespace tenon
