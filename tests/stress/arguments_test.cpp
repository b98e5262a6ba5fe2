// Calls every function of the description with extreme numbers and null pointers, in other
// floating-point modes, and on a measured stack.
#include <doctest/doctest.h>

#include <array>
#include <bit>
#include <span>

#include "../abi/sound_call.h"
#include "caller.h"
#include "length.h"

namespace tenon::testing {
namespace {

constexpr int64_t kLarge = int64_t{1} << 31;
constexpr std::array<int64_t, 6> kExtremes = {0, -1, kLarge, 2 * kLarge, INT64_MAX, INT64_MIN};

bool is_far(int64_t number) { return number >= kLarge || number == INT64_MIN; }

// Of the sign of `extreme`, and with its remainder by every size that an example has.
int64_t moderate(int64_t extreme, int64_t periods) {
  constexpr int64_t kPeriod = 120;
  return extreme % kPeriod + (extreme < 0 ? -periods : periods) * kPeriod;
}

struct Outcome {
  bool is_same_result(const Outcome& other) const {
    return !refused && !other.refused && text == other.text;
  }

  bool refused = false;
  std::string text;  // Of the errors, the numbers, and the tensors' types and values.
};

struct Calling {
  // Makes the call, and computes what it gives. Memory is too short for that to take long.
  Outcome outcome_of(const Json& function, SoundCall& call) const {
    const std::string type = function["returns"]["type"];
    Word result = call.invoke();
    if (type.ends_with("pointer") || type == "string") return {result == 0, ""};
    if (type == "void") return {};
    if (!library.is_handle(type)) return {result == ~Word{0}, std::to_string(result)};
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
      INFO(text.data());
      if (is_tensor) {
        library.call("release", {shown});
        check_tensor(handle, code);
      }
      CHECK(code != internal);
      outcome.refused |= code != 0;
      outcome.text += text.data();
    }
    if (!outcome.refused) outcome.text += numbers_written(function, call);
    return outcome;
  }

  // A tensor that a call gave has a type within the limits. Computing it gave `code`, and can fail
  // only for what recording cannot know.
  void check_tensor(Word tensor, Word code) const {
    CHECK((code == 0 || code == out_of_memory || code == index_out_of_range));
    CHECK(library.call("dtype_of", {tensor}) < library.constant_count("dtype"));
    std::array<int64_t, 32> sizes{};
    Word rank = library.call("rank", {tensor});
    REQUIRE(library.call("dims", {tensor, std::bit_cast<Word>(sizes.data()), sizes.size()}) == 0);
    Word bytes = library.call("device_bytes", {tensor});
    if (bytes == ~Word{0}) return;  // It is symbolic.
    double elements = 1;
    for (int64_t size : std::span(sizes).first(rank)) {
      CHECK(size >= 0);
      elements *= static_cast<double>(size);
    }
    CHECK(bytes <= Word{1} << 56);
    CHECK((elements <= static_cast<double>(bytes) && static_cast<double>(bytes) <= 16 * elements));
  }

  static std::string numbers_written(const Json& function, const SoundCall& call) {
    std::string text;
    for (const Json& parameter : function["parameters"]) {
      if (parameter["role"] != "output" || parameter["type"] != "int64") continue;
      for (const SoundCall::Value& value : call.values()) {
        if (value.name != parameter["name"] || value.type != "pointer") continue;
        if (*value.word != 0) text += std::to_string(*std::bit_cast<int64_t*>(*value.word));
      }
    }
    return text;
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

  // Gives `body` each integer of each function: its sound value, and a way to call with another.
  // It does so again with each of the function's flags turned over.
  template <class Body>
  void for_each_integer(const Body& body) const {
    for_each_function([&](const Json& function, SoundCall& call) {
      auto visit_integers = [&] {
        for (const SoundCall::Value& value : call.values()) {
          if (value.type != "int64") continue;
          INFO("argument ", value.name);
          body(static_cast<int64_t>(*value.word),
               [&](int64_t number) { return with(function, call, value.word, number); });
        }
      };
      visit_integers();
      for (const SoundCall::Value& flag : call.values()) {
        if (flag.type != "bool") continue;
        INFO("with the other ", flag.name);
        *flag.word ^= 1;
        visit_integers();
        *flag.word ^= 1;
      }
    });
  }

  ForeignLibrary library;
  Word internal = library.constant("code", "internal");
  Word out_of_memory = library.constant("code", "out_of_memory");
  Word index_out_of_range = library.constant("code", "index_out_of_range");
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

// An argument that is clamped, is unused or wraps around gives the same for 2^30 more as well.
TEST_CASE_FIXTURE(Calling, "no function takes an integer for its low 32 bits") {
  int alike = 0;
  for_each_integer([&](int64_t sound, const auto& given) {
    for (int64_t offset : {2 * kLarge, -2 * kLarge}) {
      CAPTURE(offset);
      const Outcome far = given(sound + offset);
      if (far.refused || !far.is_same_result(given(sound))) continue;
      ++alike;
      CHECK(far.is_same_result(given(sound + offset / 4)));
    }
  });
  CHECK(alike > 0);
}

// Such as a slice's end, a stride or a shift. Moderate numbers overflow nothing, so they are the
// reference.
TEST_CASE_FIXTURE(Calling,
                  "an integer whose size has ceased to matter gives the same at extremes") {
  int compared = 0;
  for_each_integer([&](int64_t, const auto& given) {
    for (int64_t number : kExtremes) {
      CAPTURE(number);
      const Outcome extreme = given(number);
      if (extreme.refused || !is_far(number)) continue;
      const Outcome expected = given(moderate(number, 2));
      if (!expected.is_same_result(given(moderate(number, 9)))) continue;
      ++compared;
      CHECK(extreme.text == expected.text);
    }
  });
  CHECK(compared >= 50);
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
