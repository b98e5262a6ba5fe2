// The target that makes a sequence of calls. Two bytes choose a function of the description, and it
// starts from sound arguments. A byte for each then leaves it, or puts an earlier call's handle or
// an awkward number in its place. So zeros make a call that succeeds.
#include <bit>
#include <cmath>
#include <list>

#include "../../abi/sound_call.h"
#include "targets.h"

namespace tenon::testing {
namespace {

constexpr size_t kMostCalls = 32;
// A view of 2^40 elements costs nothing, but summing it would pass for a hang.
constexpr int64_t kMostBytesPassedOn = 1 << 16;

Word address(const void* pointer) { return std::bit_cast<Word>(pointer); }

const ForeignLibrary& library() {
  static const ForeignLibrary loaded;
  return loaded;
}

// A callback's accessors need a callback that is under way, which a cancelled device never starts.
// And `error_new` makes errors of any code, which would pass for findings.
const std::vector<const Json*>& functions() {
  static const std::vector<const Json*> usable = [] {
    std::vector<const Json*> found;
    for (const auto& [name, function] : library().functions()) {
      if (!name.starts_with("call_") && name != "error_new") found.push_back(&function);
    }
    return found;
  }();
  return usable;
}

class Sequence {
 public:
  explicit Sequence(std::string_view input) : rest_(input) { restrain(); }
  Sequence(const Sequence&) = delete;
  Sequence& operator=(const Sequence&) = delete;
  ~Sequence() { call("release", {device_}); }  // While the memory that it may wrap is still there.

  // Returns whether any call succeeded.
  bool play() {
    bool any = false;
    while (!rest_.empty() && calls_.size() < kMostCalls && call("error_code", {device_}) == 0) {
      size_t number = take();
      number = number << 8 | take();
      any = make(*functions()[number % functions().size()]) || any;
    }
    return any;
  }

 private:
  static Word call(const std::string& name, std::vector<Word> arguments) {
    return library().call(name, std::move(arguments));
  }

  uint8_t take() { return rest_.empty() ? 0 : std::exchange(rest_, rest_.substr(1))[0]; }

  // The sequence may have lifted these.
  void restrain() const {
    auto set = [&](const char* option, Word value) {
      call("release", {call("set_option", {device_, library().constant("option", option), value})});
    };
    set("memory_limit", 1 << 24);
    set("threads", 2);
  }

  void replace(const SoundCall::Place& place) {
    uint8_t choice = take();
    const std::vector<Word>& alike = earlier_[choice >= 0xF0 ? "" : place.type];
    Word sound = *place.handle;
    if (choice == 0xFF) *place.handle = 0;
    if (choice != 0xFF && choice != 0 && !alike.empty()) {
      *place.handle = alike[alike.size() - 1 - (choice - 1) % alike.size()];
    }
    remember(place.type, sound);
  }

  void replace(const SoundCall::Value& value) {
    static constexpr std::array<int64_t, 24> kIntegers = {
        0,         1,        2,  3,  4,  5,  6,  7,  8,  9,  10,
        11,        12,       13, 14, 17, 33, 65, -1, -2, -3, int64_t{1} << 32,
        INT64_MAX, INT64_MIN};
    static constexpr std::array<double, 10> kReals = {0, -0.0,   1,     -1,       0.1,
                                                      3, 1e-320, 1e300, INFINITY, NAN};
    if (value.type == "pointer") return;
    uint8_t choice = take();
    if (choice-- == 0) return;
    if (value.type == "double") {
      *value.word = std::bit_cast<Word>(kReals[choice % kReals.size()]);
    } else if (value.type == "count") {
      *value.word = choice % SoundCall::kRoom;
    } else if (value.type == "int64" && choice >= 0xF0) {
      call("symbol", {address(choice % 2 == 0 ? "m" : "n"), address(value.word)});
    } else {
      *value.word = kIntegers[choice % kIntegers.size()];
    }
  }

  void remember(const std::string& type, Word handle) {
    if (static_cast<int64_t>(call("device_bytes", {handle})) > kMostBytesPassedOn) return;
    for (const std::string& shelf : {type, std::string()}) earlier_[shelf].push_back(handle);
    if (type == "variable") earlier_["tensor"].push_back(handle);
  }

  static bool succeeded(Word handle) {
    Word code = call("error_code", {handle});
    expect(code != library().constant("code", "internal"),
           std::bit_cast<const char*>(call("error_message", {handle})));
    return code == 0;
  }

  bool make(const Json& function) {
    SoundCall& sound = calls_.emplace_back(library(), function, device_);
    for (const SoundCall::Place& place : sound.places()) replace(place);
    for (const SoundCall::Value& value : sound.values()) replace(value);
    Word result = sound.invoke();
    restrain();

    const std::string type = function["returns"]["type"];
    if (!library().is_handle(type)) return true;
    bool success = succeeded(result);
    if (type != "device") remember(type, result);  // Another device would have no limits.
    for (Word output : sound.output_handles()) remember("tensor", output);
    // Reading is a choice too, since what stays pending is fused with what comes later.
    if (take() % 2 == 0 && !earlier_["tensor"].empty()) {
      Word text = call("to_text", {0, earlier_["tensor"].back(), 4, 10});
      succeeded(text);
      call("release", {text});
    }
    return success;
  }

  std::string_view rest_;
  Word device_ = call("device_open", {address("cpu")});
  std::list<SoundCall> calls_;
  std::map<std::string, std::vector<Word>> earlier_;  // By type; all of them under "".
};

std::vector<std::string> seeds() {
  std::vector<std::string> one_for_each;
  for (size_t number = 0; number < functions().size(); ++number) {
    one_for_each.push_back({static_cast<char>(number >> 8), static_cast<char>(number)});
  }
  return one_for_each;
}

bool play(std::string_view input) { return Sequence(input).play(); }

}  // namespace

const FuzzTarget kCalls = {"calls", seeds, play};

}  // namespace tenon::testing
