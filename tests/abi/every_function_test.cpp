// Calls every function of the description: with sound arguments, then with each kind of unusable
// handle in each place that takes one.
#include <doctest/doctest.h>

#include <bit>

#include "sound_call.h"

namespace tenon::testing {
namespace {

constexpr Word kMinusOne = ~Word{0};

struct Loaded {
  Word code(const std::string& name) const { return library.constant("code", name); }
  Word code_of(Word handle) const { return library.call("error_code", {handle}); }
  std::string message_of(Word handle) const {
    return std::bit_cast<const char*>(library.call("error_message", {handle}));
  }

  void check_success(const Json& function, SoundCall& call) const {
    const std::string type = function["returns"]["type"];
    Word result = call.invoke();
    std::vector<Word> handles = call.output_handles();
    if (type == "error") CHECK(result == 0);
    if (type == "string" || type.ends_with("pointer")) CHECK(result != 0);
    if (!library.is_handle(type)) CHECK(result != kMinusOne);
    if (library.is_handle(type) && result != 0) handles.push_back(result);
    for (Word handle : handles) {
      CHECK(message_of(handle) == "");
      if (library.call("rank", {handle}) == kMinusOne) continue;
      Word text = library.call("to_text", {0, handle, 4, 1000});  // Computes it.
      CHECK(message_of(text) == "");
      library.call("release", {text});
    }
  }

  void check_failure(const Json& function, SoundCall& call, Word expected,
                     const std::string& words) const {
    const std::string type = function["returns"]["type"];
    Word result = call.invoke();
    if (!library.is_handle(type)) {
      CHECK(result == (type.ends_with("pointer") || type == "void" ? 0 : kMinusOne));
      return;
    }
    std::vector<Word> errors = call.output_handles();
    errors.push_back(result);
    for (Word error : errors) {
      CHECK(code_of(error) == expected);
      CHECK_MESSAGE(message_of(error).find(words) != std::string::npos, message_of(error));
    }
  }

  // Calls `body` on a fresh call, for each place of each function that takes a kind of handle.
  template <class Body>
  void for_each_place(Body body) const {
    for (const auto& entry : library.functions()) {
      const std::string& name = entry.first;
      size_t count = SoundCall(library, entry.second).places().size();
      for (size_t i = 0; i < count; ++i) {
        SoundCall call(library, entry.second);
        const SoundCall::Place& place = call.places()[i];
        INFO(name, ", argument ", place.name);
        if (place.type != "handle") body(entry.second, call, place);
      }
    }
  }

  ForeignLibrary library;
};

using Place = SoundCall::Place;

TEST_CASE_FIXTURE(Loaded, "every function succeeds with sound arguments") {
  CHECK(library.functions().size() > 100);
  for (const auto& entry : library.functions()) {
    INFO(entry.first, " may need an `example` in bindings/api");
    SoundCall call(library, entry.second);
    if (entry.first == "error_new") {
      check_failure(entry.second, call, code("unsupported"), "no");
    } else {
      check_success(entry.second, call);
    }
  }
}

TEST_CASE_FIXTURE(Loaded, "a caller may make an error of the last code, and of none past it") {
  const Word last = library.constant_count("code") - 1;
  for (Word given : {last, last + 1}) {
    Word error = library.call("error_new", {given, std::bit_cast<Word>(&"no")});
    CHECK(code_of(error) == (given == last ? last : code("invalid_argument")));
    library.call("release", {error});
  }
}

TEST_CASE_FIXTURE(Loaded, "a callback that is due runs in every blocking function and no other") {
  static const float lent = 1;
  void (*count)(Word) = [](Word counter) { ++*std::bit_cast<int*>(counter); };
  Word device = library.call("device_open", {std::bit_cast<Word>(&"cpu")});
  for (const auto& entry : library.functions()) {
    INFO(entry.first);
    int releases = 0;
    SoundCall call(library, entry.second);
    Word wrapped = library.call(
        "wrap", {device, library.constant("dtype", "f32"), 0, 0, std::bit_cast<Word>(&lent),
                 sizeof lent, std::bit_cast<Word>(&releases), std::bit_cast<Word>(count)});
    library.call("release_later", {wrapped});
    call.invoke();
    CHECK(releases == (entry.second["blocking"].get<bool>() ? 1 : 0));
    library.call("collect", {device});
  }
  library.call("release", {device});
}

TEST_CASE_FIXTURE(Loaded, "every function refuses 0 where it needs a handle") {
  for_each_place([&](const Json& function, SoundCall& call, const Place& place) {
    *place.handle = 0;
    if (!place.optional) {
      check_failure(function, call, code("invalid_handle"), place.name);
    } else if (place.is_owner && call.places().size() > 1) {
      check_success(function, call);
    } else {
      // It may need the device or the operand after all, and must then say so.
      Word result = call.invoke();
      CHECK(code_of(result) != code("internal"));
    }
  });
}

TEST_CASE_FIXTURE(Loaded, "every function refuses a stale handle") {
  for_each_place([&](const Json& function, SoundCall& call, const Place& place) {
    *place.handle = call.make(place.type);
    library.call("release", {*place.handle});
    check_failure(function, call, code("stale_handle"), place.name);
  });
}

TEST_CASE_FIXTURE(Loaded, "every function refuses a handle of the wrong kind") {
  for_each_place([&](const Json& function, SoundCall& call, const Place& place) {
    *place.handle = call.make(place.type == "updates" ? "tensor" : "updates");
    check_failure(function, call, code("wrong_kind"), place.name);
  });
}

TEST_CASE_FIXTURE(Loaded, "every function passes an error on") {
  for_each_place([&](const Json& function, SoundCall& call, const Place& place) {
    *place.handle = call.make("error");
    check_failure(function, call, code("invalid_argument"), "cast: dtype is 1000");
  });
}

TEST_CASE_FIXTURE(Loaded, "the functions that take any handle answer for 0, stale and error ones") {
  using Answers = std::vector<Word>;
  const Word ok = code("ok");
  const Word stale = code("stale_handle");
  const Word bad_cast = code("invalid_argument");
  // A handle is given by its code, and a text by whether it has any characters.
  const std::map<std::string, Answers> expected = {
      {"device_of", {ok, ok, ok}},
      {"error_code", {ok, stale, bad_cast}},
      {"error_message", {0, 1, 1}},
      {"keep", {code("invalid_handle"), stale, bad_cast}},
      {"kind_of", {library.constant("kind", "none"), kMinusOne, library.constant("kind", "error")}},
      {"release", {0, 0, 0}},
      {"release_later", {0, 0, 0}},
      {"text_copy", {0, 1, 1}},
  };
  for (const auto& entry : library.functions()) {
    SoundCall call(library, entry.second);
    if (call.places().empty() || call.places().back().type != "handle") continue;
    INFO(entry.first);
    const std::string type = entry.second["returns"]["type"];
    Word released = call.make("tensor");
    library.call("release", {released});
    Answers answers;
    for (Word handle : {Word{0}, released, call.make("error")}) {
      *call.places().back().handle = handle;
      Word result = call.invoke();
      if (library.is_handle(type)) result = code_of(result);
      if (type == "string") result = *std::bit_cast<const unsigned char*>(result);
      answers.push_back(type == "string" || type == "size" ? Word{result != 0} : result);
    }
    CHECK(answers == expected.at(entry.first));
  }
}

}  // namespace
}  // namespace tenon::testing
