// Calls every function of the description with extreme numbers and null pointers, in other
// floating-point modes, and on a measured stack.
#include <doctest/doctest.h>

#include <array>
#include <bit>

#include "../abi/sound_call.h"
#include "caller.h"
#include "length.h"

namespace tenon::testing {
namespace {

constexpr int64_t kLarge = int64_t{1} << 31;
constexpr std::array<int64_t, 6> kExtremes = {0, -1, kLarge, 2 * kLarge, INT64_MAX, INT64_MIN};

bool is_far(int64_t number) { return number >= kLarge || number == INT64_MIN; }

struct Outcome {
  bool refused = false;
  std::string text;  // Of the errors, or of the tensors' values.
};

struct Calling {
  // Makes the call, and computes what it gives. Memory is too short for that to take long.
  Outcome outcome_of(const Json& function, SoundCall& call) const {
    const std::string type = function["returns"]["type"];
    Word result = call.invoke();
    if (!library.is_handle(type)) return {result == (type.ends_with("pointer") ? 0 : ~Word{0}), ""};
    std::vector<Word> handles = call.output_handles();
    if (library.call("error_code", {result}) != 0) handles.clear();
    handles.push_back(result);
    Outcome outcome;
    for (Word handle : handles) {
      bool is_tensor = library.call("rank", {handle}) != ~Word{0};
      Word shown = is_tensor ? library.call("to_text", {0, handle, 17, 100}) : handle;
      Word code = library.call("error_code", {shown});
      std::array<char, 4096> text{};
      library.call("text_copy", {shown, std::bit_cast<Word>(text.data()), text.size()});
      if (is_tensor) library.call("release", {shown});
      CHECK_MESSAGE(code != internal, text.data());
      outcome.refused |= code != 0;
      outcome.text += text.data();
    }
    return outcome;
  }

  template <class Body>
  void for_each_function(const Body& body) const {
    for (const auto& entry : library.functions()) {
      if (entry.first == "error_new") continue;  // Even its success is an error.
      INFO(entry.first);
      SoundCall call(library, entry.second);
      library.call("set_option",
                   {call.device(), library.constant("option", "memory_limit"), 1 << 24});
      body(entry.second, call);
    }
  }

  Outcome with(const Json& function, SoundCall& call, Word* place, Word replacement) const {
    Word sound = std::exchange(*place, replacement);
    Outcome outcome = outcome_of(function, call);
    *place = sound;
    return outcome;
  }

  ForeignLibrary library;
  Word internal = library.constant("code", "internal");
};

TEST_CASE_FIXTURE(Calling, "every function meets extreme sizes, axes, counts and null pointers") {
  for_each_function([&](const Json& function, SoundCall& call) {
    const std::string returns = function["returns"]["type"];
    bool can_refuse = returns != "void" && returns != "size";
    for (const SoundCall::Value& value : call.values()) {
      INFO("argument ", value.name);
      if (value.type == "double" || value.type == "bool") continue;
      if (value.type == "pointer") {
        // The count that follows an array may be 0, and then its pointer may be null.
        bool may_be_empty = &value != &call.values().back() && (&value)[1].type == "count" &&
                            *(&value)[1].word == 0;
        CHECK(with(function, call, value.word, 0).refused ==
              (can_refuse && !may_be_empty && *value.word != 0));
        continue;
      }
      for (int64_t number : kExtremes) {
        CAPTURE(number);
        bool refused = with(function, call, value.word, number).refused;
        bool is_axis = value.name.ends_with("axis") || value.name.ends_with("axes");
        if (is_axis && is_far(number)) CHECK(refused);
        if (value.type == "count" && number != 0) CHECK(refused == can_refuse);
        if (library.is_enum(value.type) && static_cast<int32_t>(number) != 0) CHECK(refused);
      }
    }
  });
}

TEST_CASE_FIXTURE(Calling, "every function refuses indices that are far out of range") {
  int index_arguments = 0;
  for_each_function([&](const Json& function, SoundCall& call) {
    for (const SoundCall::Place& place : call.places()) {
      if (place.type != "tensor" ||
          library.call("dtype_of", {*place.handle}) != library.constant("dtype", "i64")) {
        continue;
      }
      bool indexes = place.name == "indices" || place.name == "starts" || place.name == "target";
      index_arguments += indexes ? 1 : 0;
      for (int64_t number : kExtremes) {
        INFO("argument ", place.name, " holds ", number);
        Word element = library.call("scalar_int", {call.device(), static_cast<Word>(number)});
        Word filled = library.call("full_like", {0, *place.handle, element});
        bool refused = with(function, call, place.handle, filled).refused;
        if (indexes) CHECK(refused == (number != 0));
      }
    }
  });
  CHECK(index_arguments >= 10);
}

TEST_CASE_FIXTURE(Calling,
                  "every function gives the same in any floating-point mode of the caller") {
  const std::vector<FloatMode> modes = float_modes();
  for_each_function([&](const Json& function, SoundCall& call) {
    bool takes_double = false;
    for (const SoundCall::Value& value : call.values()) {
      if (value.type != "double") continue;
      takes_double = true;
      // An example such as 0.5 might round nowhere.
      *value.word = std::bit_cast<Word>(std::bit_cast<double>(*value.word) * 0.9);
    }
    // One that blocks may change what its next call gives, and so may one that adds to updates.
    bool adds = false;
    for (const SoundCall::Place& place : call.places()) adds |= place.type == "updates";
    if (function["blocking"] || adds || (!takes_double && length(0, 1) == 0)) return;
    const std::string expected = outcome_of(function, call).text;
    for (const FloatMode& mode : modes) {
      std::string text;
      CHECK(mode.run([&] { text = outcome_of(function, call).text; }));
      CHECK(text == expected);
    }
  });
}

// A sanitizer's frames are several times as large.
TEST_CASE_FIXTURE(Calling, "no function, nor computing its result, uses over 64 KiB of stack" *
                               doctest::skip(kSanitized)) {
  on_stack_of(1 << 20, [&] {
    for_each_function([&](const Json& function, SoundCall& call) {
      CHECK(stack_used_by([&] { outcome_of(function, call); }) <= 64 << 10);
    });
  });
}

}  // namespace
}  // namespace tenon::testing
