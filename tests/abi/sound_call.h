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

  SoundCall(const ForeignLibrary& library, const Json& function);
  SoundCall(const SoundCall&) = delete;
  SoundCall& operator=(const SoundCall&) = delete;
  ~SoundCall();

  // A new object of any kind of handle.
  Word make(const std::string& type, const Json& example = {});
  const std::vector<Place>& places() const { return places_; }

  Word invoke();
  // The handles that `invoke` wrote through pointers.
  std::vector<Word> output_handles() const;

 private:
  Word call(const std::string& name, std::vector<Word> arguments) const;
  std::span<Word> allocate(size_t count);
  Word make_tensor(const std::string& type);
  Word make_variable(const std::string& type);
  const std::string& make_file(const std::string& name);
  Word make_program();
  Word make_value(const std::string& type, const Json& example);
  void add_argument(const Json& parameter);
  void add_output(const Json& parameter);

  const ForeignLibrary& library_;
  const Json& function_;
  std::deque<std::vector<Word>> memory_;
  Word device_;
  Word scope_;
  std::vector<Word> unowned_;
  std::string file_;
  std::list<PausedCallback> callbacks_;

  std::vector<Word> arguments_;
  std::map<std::string, size_t> counts_;  // The length of each array, and each integer's value.
  std::vector<Place> places_;
  std::vector<std::span<Word>> outputs_;
  Word* exported_ = nullptr;
  Word not_yet_imported_ = 0;  // A DLPack argument is ours to free until the call takes it.
};

}  // namespace tenon::testing
