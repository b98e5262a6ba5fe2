#include "foreign_library.h"

#include <dlfcn.h>
#include <ffi.h>

#include <cstdlib>
#include <fstream>
#include <stdexcept>

namespace tenon::testing {
namespace {

ffi_type* ffi_type_of(const std::string& plain) {
  static const std::map<std::string, ffi_type*> types = {
      {"void", &ffi_type_void},      {"double", &ffi_type_double},   {"int32_t", &ffi_type_sint32},
      {"int64_t", &ffi_type_sint64}, {"uint32_t", &ffi_type_uint32}, {"uint64_t", &ffi_type_uint64},
      {"size_t", &ffi_type_uint64},
  };
  return plain.ends_with('*') ? &ffi_type_pointer : types.at(plain);
}

// Paths that were compiled in would keep one checkout from sharing its objects with another.
const char* path_in(const char* variable) {
  const char* path = std::getenv(variable);
  if (path == nullptr) throw std::runtime_error("run this with `meson test`, which sets its paths");
  return path;
}

}  // namespace

ForeignLibrary::ForeignLibrary()
    : library_(dlopen(path_in("TENON_LIBRARY"), RTLD_NOW | RTLD_LOCAL)) {
  if (library_ == nullptr) throw std::runtime_error(dlerror());
  const Json api = Json::parse(std::ifstream(path_in("TENON_DESCRIPTION")));
  for (const Json& function : api["functions"]) functions_[function["name"]] = function;
  for (const Json& handle : api["handles"]) {
    handles_[handle["name"]] = handle;
    plain_types_[handle["c_name"]] = "uint64_t";
  }
  for (const Json& enumeration : api["enums"]) {
    enums_[enumeration["name"]] = enumeration;
    plain_types_[enumeration["c_name"]] = "int32_t";
  }
  for (const Json& callback : api["callbacks"]) plain_types_[callback["c_name"]] = "void*";
}

ForeignLibrary::~ForeignLibrary() { dlclose(library_); }

Word ForeignLibrary::constant(const std::string& type, const std::string& name) const {
  for (const Json& constant : enums_.at(type)["constants"]) {
    if (constant["name"] == name) return constant["value"];
  }
  throw std::runtime_error(type + " has no constant " + name);
}

Word ForeignLibrary::call(const std::string& name, std::vector<Word> arguments) const {
  const Json& function = functions_.at(name);
  auto type_of = [&](const Json& entry) {
    const std::string c_type = entry["c_type"];
    return ffi_type_of(plain_types_.contains(c_type) ? plain_types_.at(c_type) : c_type);
  };
  std::vector<ffi_type*> types;
  std::vector<void*> addresses;
  for (const Json& parameter : function["parameters"]) {
    types.push_back(type_of(parameter));
    addresses.push_back(&arguments.at(addresses.size()));
  }
  ffi_cif signature;
  void* symbol = dlsym(library_, function["c_name"].get<std::string>().c_str());
  if (symbol == nullptr || ffi_prep_cif(&signature, FFI_DEFAULT_ABI, arguments.size(),
                                        type_of(function["returns"]), types.data()) != FFI_OK) {
    throw std::runtime_error("cannot call " + name);
  }
  Word result = 0;
  ffi_call(&signature, FFI_FN(symbol), &result, addresses.data());
  return result;
}

}  // namespace tenon::testing
