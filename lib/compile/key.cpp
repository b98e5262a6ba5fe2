#include "compile/key.h"

namespace tenon {

KeyView key_head(KeyView key) {
  size_t end = 0;
  while (end < key.size() && (key[end] == kSettingsRecord || key[end] == kSizeRecord)) {
    end += kHeadRecordWords;
  }
  return key.first(end);
}

PlanSettings settings_of(KeyView key) { return {key[1] != 0, key[2]}; }

void KeyWriter::begin(PlanSettings settings) {
  words_.assign({kSettingsRecord, int64_t{settings.fusion}, settings.variant});
}

void KeyWriter::bind(int64_t symbol, int64_t size) {
  words_.insert(words_.end(), {kSizeRecord, symbol, size});
}

void KeyWriter::add_result(int64_t value, int32_t replaces) {
  words_.insert(words_.end(), {kResultRecord, value, replaces});
}

void KeyWriter::add_function(const Function& function, std::span<const int32_t> replaced) {
  constexpr size_t kResultWords = 3;
  words_.reserve(words_.size() + function.nodes().size() +
                 kResultWords * function.results().size());
  words_.insert(words_.end(), function.nodes().begin(), function.nodes().end());
  size_t plain = function.results().size() - replaced.size();
  for (size_t i = 0; i < function.results().size(); ++i) {
    add_result(function.results()[i], i < plain ? -1 : replaced[i - plain]);
  }
}

void KeyWriter::differentiate(int64_t loss) { words_.insert(words_.end(), {kLossRecord, loss}); }

void KeyWriter::add_gradient(std::span<const int32_t> reads, bool accumulates) {
  words_.insert(words_.end(), {kGradientRecord, std::ssize(reads)});
  for (int32_t read : reads) words_.push_back(value_word(read, 0));
  words_.push_back(int64_t{accumulates});
}

}  // namespace tenon
