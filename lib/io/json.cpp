#include "io/json.h"

#include <nlohmann/json.hpp>
#include <unordered_set>
#include <vector>

namespace tenon::io {
namespace {

using Json = nlohmann::json;
using Kind = JsonValue::Kind;

// Has the methods that nlohmann's event parser calls.
class Events {
 public:
  Events(const Source& source, const std::function<void(JsonPath, const JsonValue&)>& visit)
      : source_(source), visit_(visit) {}

  bool null() { return give({Kind::kNull}); }
  bool boolean(bool /*value*/) { return give({Kind::kOther}); }
  bool number_integer(int64_t /*negative*/) { return give({Kind::kOther}); }
  bool number_float(double /*value*/, const std::string& /*text*/) { return give({Kind::kOther}); }
  bool number_unsigned(uint64_t value) {
    return give({value <= INT64_MAX ? Kind::kSize : Kind::kOther, {}, static_cast<int64_t>(value)});
  }
  bool string(const std::string& text) { return give({Kind::kString, text}); }
  bool binary(const Json::binary_t& /*value*/) { return give({Kind::kOther}); }
  bool start_object(size_t /*size*/) { return open(Kind::kObject); }
  bool start_array(size_t /*size*/) { return open(Kind::kArray); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }

  bool key(const std::string& name) {
    // The ABI's strings end at a zero, so nothing could ask for such a name.
    if (name.find('\0') != std::string::npos) source_.refuse("its JSON has a zero in a name");
    if (!names_.back().insert(name).second) source_.refuse("its JSON names ", name, " twice");
    path_.back() = name;
    return true;
  }

  bool parse_error(size_t position, const std::string& /*token*/, const std::exception& /*error*/) {
    source_.refuse("its JSON is malformed at byte ", position);
  }

 private:
  static constexpr size_t kMostLevels = 64;

  bool give(const JsonValue& value) {
    visit_(path_, value);
    return true;
  }
  bool open(Kind kind) {
    if (path_.size() == kMostLevels)
      source_.refuse("its JSON nests more than ", kMostLevels, " deep");
    give({kind});
    path_.emplace_back();
    names_.emplace_back();
    return true;
  }
  bool close() {
    path_.pop_back();
    names_.pop_back();
    return true;
  }

  const Source& source_;
  const std::function<void(JsonPath, const JsonValue&)>& visit_;
  std::vector<std::string> path_;
  std::vector<std::unordered_set<std::string>> names_;
};

}  // namespace

// A binary header may start with a brace too, but has a zero within its first eight bytes.
bool is_json_object(const Source& source) {
  if (source.text(0, 8).find('\0') != std::string::npos) return false;
  std::string start = source.text(0, 256);
  size_t first = start.find_first_not_of(" \t\r\n\xEF\xBB\xBF");  // Editors add a byte order mark.
  return start.size() > 8 && first != std::string::npos && start[first] == '{';
}

void read_json(const Source& source, std::string_view text,
               const std::function<void(JsonPath, const JsonValue&)>& visit) {
  Events events(source, visit);
  Json::sax_parse(text.data(), text.data() + text.size(), &events);
}

bool is_utf8(std::string_view text) {
  try {
    return !Json(text).dump().empty();
  } catch (const Json::type_error&) {
    return false;
  }
}

std::string quote_json(std::string_view text) {
  try {
    return Json(text).dump();
  } catch (const Json::type_error&) {
    fail(Code::kInvalidArgument, "the text ",
         Json(text).dump(-1, ' ', true, Json::error_handler_t::replace), " is not UTF-8");
  }
}

}  // namespace tenon::io
