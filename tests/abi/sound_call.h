// Arguments with which a function succeeds, on a device of their own. They follow the rules under
// "Examples" in bindings/api/README.md.
#pragma once

#include <deque>
#include <list>
#include <span>

#include "foreign_library.h"
#include "paused_callback.h"

namespace tenon::testing {

class SoundCall {
 public:
  // Where the arguments hold a handle.
  struct Place {
    std::string name;
    std::string type;
    bool is_owner;
    bool optional;
    Word* handle;
  };

  // Where they hold anything else: a number, an array's entry or count, or a pointer.
  struct Value {
    std::string name;
    std::string type;  // As in the description, or "count" or "pointer".
    Word* word;
  };

  // With a `device`, it leaves that open, and each array has room for kRoom entries.
  static constexpr size_t kRoom = 128;
  SoundCall(const ForeignLibrary& library, const Json& function, Word device = 0);
  SoundCall(const SoundCall&) = delete;
  SoundCall& operator=(const SoundCall&) = delete;
  ~SoundCall();

  // A new object of any kind of handle.
  Word make(const std::string& type, const Json& example = {});
  const std::vector<Place>& places() const { return places_; }
  const std::vector<Value>& values() const { return values_; }
  Word device() const { return device_; }

  Word invoke();
  // The handles that `invoke` wrote through pointers.
  std::vector<Word> output_handles() const;

 private:
  Word call(const std::string& name, std::vector<Word> arguments) const;
  std::span<Word> allocate(size_t count);
  Word make_tensor(const std::string& type);
  Word make_variable(const std::string& type);
  const std::string& make_file(const std::string& name);
  Word make_graph(const std::string& maker, bool is_condition);
  Word make_value(const std::string& type, const Json& example);
  void add_argument(const Json& parameter);
  void add_output(const Json& parameter);

  const ForeignLibrary& library_;
  const Json& function_;
  std::deque<std::vector<Word>> memory_;
  bool shares_device_;
  Word device_;
  Word scope_;
  std::vector<Word> unowned_;
  std::string file_;
  std::list<PausedCallback> callbacks_;

  std::vector<Word> arguments_;
  std::map<std::string, size_t> counts_;  // The length of each array, and each integer's value.
  std::vector<Place> places_;
  std::vector<Value> values_;
  std::vector<std::span<Word>> outputs_;
  std::string dlpack_;  // The type of the two below, which ends the names of its functions.
  Word* exported_ = nullptr;
  Word not_yet_imported_ = 0;  // A DLPack argument is ours to free until the call takes it.
};

}  // namespace tenon::testing
