#include "paused_callback.h"

#include <array>
#include <bit>

namespace tenon::testing {
namespace {

struct Family {
  const ForeignLibrary& library;
  PausedCallback* pause;
};

void serve(Word user, Word call) {
  const auto& [library, pause] = *std::bit_cast<Family*>(user);
  if (pause != nullptr) pause->wait_if_in_role(call);
  if (library.call("call_role", {call}) == library.constant("role", "infer")) {
    const std::array<int64_t, 2> shape = {2, 2};
    Word f32 = library.constant("dtype", "f32");
    library.call("release",
                 {library.call("call_set_output_type", {call, 0, f32, address(&shape), 2})});
  }
  library.call("call_finish", {call, 0});
}

void destroy(Word user) { delete std::bit_cast<Family*>(user); }

}  // namespace

Word make_family(const ForeignLibrary& library, Word scope, PausedCallback* pause) {
  Word family =
      library.call("custom_new", {scope, address("example"), address(new Family{library, pause}),
                                  std::bit_cast<Word>(&destroy)});
  for (const char* role : {"infer", "kernel", "reverse", "prepare"}) {
    library.call("custom_set",
                 {family, library.constant("role", role), std::bit_cast<Word>(&serve)});
  }
  return family;
}

PausedCallback::PausedCallback(const ForeignLibrary& library, Word scope, Word watched,
                               const std::string& role)
    : library_(library), role_(library.constant("role", role)) {
  std::future<Word> entered = entered_.get_future();
  thread_ = std::thread([this, &library, scope, watched] {
    Word family = make_family(library, scope, this);
    Word output = 0;
    Word gradient = 0;
    auto attempt = [&](const char* name, const std::vector<Word>& arguments) {
      library.call("release", {library.call(name, arguments)});
    };
    attempt("custom_apply",
            {scope, family, address(&watched), 1, address("load"), 4, address(&output), 1});
    attempt("eval", {address(&output), 1});
    Word loss = library.call("sum_all", {scope, output});
    attempt("gradients", {scope, loss, address(&watched), 1, address(&gradient)});
  });
  call_ = entered.get();
}

PausedCallback::~PausedCallback() {
  resumed_.set_value();
  thread_.join();
}

void PausedCallback::wait_if_in_role(Word call) {
  if (library_.call("call_role", {call}) != role_) return;
  entered_.set_value(call);
  resumed_.get_future().wait();
}

}  // namespace tenon::testing
