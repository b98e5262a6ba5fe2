// Tenon as a contender in the language models' rows, whose commands language_trial.py describes.
//
//   bench-language THREADS

#include <chrono>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <iterator>
#include <optional>
#include <sstream>

#include "language_model.h"

namespace bench {
namespace {

template <class T>
T next(std::istream& words) {
  T word{};
  if (!(words >> word)) throw std::runtime_error("an argument is missing");
  return word;
}

class LanguageWorker {
 public:
  explicit LanguageWorker(int64_t threads) : device_(checked(tn_device_open("cpu"))) {
    check(tn_set_option(device_, TN_OPTION_THREADS, threads));
  }

  void obey(std::istream& words) {
    const auto command = next<std::string>(words);
    if (command == "text") return read_tokens(next<std::string>(words));
    if (command == "load") return load(next<std::string>(words));
    if (!model_) throw std::runtime_error("no model is loaded");
    if (command == "open") return open(words);
    if (!opened_) throw std::runtime_error("no sequences are open");
    if (command == "run") return run(next<int64_t>(words));
    if (command == "profile") return profile(next<int64_t>(words));
    if (command == "logits") return save_logits(next<std::string>(words));
    if (command == "save") return save_cache(next<std::string>(words));
    if (command == "restore") return restore_cache(next<std::string>(words));
    throw std::runtime_error("there is no such command");
  }

 private:
  void read_tokens(const std::string& path) {
    std::ifstream file(path);
    text_.assign(std::istream_iterator<int32_t>(file), {});
  }

  void load(const std::string& path) {
    opened_.reset();
    model_.emplace(device_, path);
  }

  void open(std::istream& words) {
    const auto sequences = next<int64_t>(words);
    const auto past = next<int64_t>(words);
    const auto count = next<int64_t>(words);
    const bool after_each = next<std::string>(words) == "each";
    if (past + sequences * count > std::ssize(text_))
      throw std::runtime_error("the text is too short");
    const tn_scope s = opened_.emplace(tn_scope_open(device_));
    cache_ = model_->new_cache(s, sequences, past + count);
    program_ = model_->compile(s, cache_, after_each);
    shape_ = {sequences, count};
    past_ = past;
    logits_.resize(sequences * (after_each ? count : 1) * model_->vocabulary());
  }

  // Tokens come from the host and logits go to it, as in llama.cpp.
  void run(int64_t runs) {
    for (int64_t done = 0; done < runs; ++done) {
      const Scope s(tn_scope_open(device_));
      const tn_tensor inputs[] = {
          tn_from_host(s, TN_I32, shape_.data(), 2, &text_[past_],
                       shape_[0] * shape_[1] * sizeof(int32_t)),
          tn_from_host(s, TN_I64, nullptr, 0, &past_, sizeof(past_)),
      };
      tn_tensor logits = 0;
      check(tn_run(s, program_, inputs, 2, &logits, 1));
      check(tn_to_host(logits, TN_F32, logits_.data(), logits_.size() * sizeof(float)));
    }
  }

  void profile(int64_t runs) {
    check(tn_set_option(device_, TN_OPTION_PROFILE, 1));
    run(runs);
    std::cerr << read_text(tn_profile(device_, device_, TN_PROFILE_FORMAT_TABLE));
    check(tn_set_option(device_, TN_OPTION_PROFILE, 0));
  }

  void save_logits(const std::string& path) const {
    std::ofstream(path, std::ios::binary)
        .write(reinterpret_cast<const char*>(logits_.data()),
               static_cast<std::streamsize>(logits_.size() * sizeof(float)));
  }

  void save_cache(const std::string& path) const {
    const Scope s(tn_scope_open(device_));
    const tn_store store = tn_store_new(s);
    for (size_t part = 0; part < cache_.size(); ++part) {
      check(tn_store_put(store, std::to_string(part).c_str(), cache_[part]));
    }
    check(tn_store_save(store, path.c_str()));
  }

  void restore_cache(const std::string& path) const {
    const Scope s(tn_scope_open(device_));
    const tn_store store = checked(tn_store_load(s, path.c_str()));
    const int64_t axes = 4;
    const tn_tensor origin = tn_zeros(s, &axes, 1, TN_I64);
    for (size_t part = 0; part < cache_.size(); ++part) {
      const tn_tensor saved = tn_store_get(s, store, std::to_string(part).c_str());
      check(tn_assign(cache_[part], tn_dynamic_update_slice(s, cache_[part], saved, origin)));
    }
  }

  Scope device_;
  std::vector<int32_t> text_;
  std::optional<LanguageModel> model_;
  std::optional<Scope> opened_;
  LanguageModel::Cache cache_;
  tn_program program_ = 0;
  std::vector<int64_t> shape_;  // Of the tokens.
  int64_t past_ = 0;
  std::vector<float> logits_;
};

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  std::string line = "starting";
  try {
    bench::LanguageWorker worker(argc > 1 ? std::stol(argv[1]) : 1);
    std::cout << std::setprecision(15) << 0 << std::endl;
    while (std::getline(std::cin, line)) {
      std::istringstream words(line);
      const auto start = std::chrono::steady_clock::now();
      worker.obey(words);
      const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
      std::cout << taken.count() << std::endl;
    }
    return 0;
  } catch (const std::exception& error) {
    std::cerr << line << ": " << error.what() << '\n';
    return 1;
  }
}
