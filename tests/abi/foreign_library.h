// The shared library as another language sees it: opened with dlopen, and called through libffi
// with the signatures in tenon.json. Nothing here knows tenon.h.
#pragma once

#include <bit>
#include <cstdint>
#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

namespace tenon::testing {

using Json = nlohmann::json;
// The bits of any argument or result.
using Word = uint64_t;

inline Word address(const void* pointer) { return std::bit_cast<Word>(pointer); }

class ForeignLibrary {
 public:
  // From the paths in TENON_LIBRARY and TENON_DESCRIPTION.
  ForeignLibrary();
  ForeignLibrary(const ForeignLibrary&) = delete;
  ForeignLibrary& operator=(const ForeignLibrary&) = delete;
  ~ForeignLibrary();

  const std::map<std::string, Json>& functions() const { return functions_; }
  bool is_handle(const std::string& type) const { return handles_.contains(type); }
  bool is_enum(const std::string& type) const { return enums_.contains(type); }
  Word constant(const std::string& type, const std::string& name) const;
  Word constant_count(const std::string& type) const { return enums_.at(type)["constants"].size(); }

  // A narrow signed result is extended, so that -1 is always all ones.
  Word call(const std::string& name, std::vector<Word> arguments) const;

 private:
  void* library_;
  std::map<std::string, Json> functions_;
  std::map<std::string, Json> handles_;
  std::map<std::string, Json> enums_;
  std::map<std::string, std::string> plain_types_;  // What each typedef stands for.
};

}  // namespace tenon::testing
