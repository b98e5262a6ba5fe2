// A Llama or Qwen 2 model from a GGUF file, written against Tenon's public ABI.
#pragma once

#include <string>
#include <vector>

#include "tenon_handles.h"

namespace bench {

class LanguageModel {
 public:
  // Each layer's keys and then its values: f16 variables of [sequences, heads, capacity, size].
  using Cache = std::vector<tn_tensor>;

  LanguageModel(tn_device device, const std::string& path);

  int64_t vocabulary() const { return std::stol(setting("vocab_size")); }
  Cache new_cache(tn_scope s, int64_t sequences, int64_t capacity) const;

  // The program takes tokens of [sequences, any count], and how many come before them. It adds them
  // to the cache, and gives the logits after the last of them, or after each.
  tn_program compile(tn_scope owner, const Cache& cache, bool after_each) const;

 private:
  struct Pass;

  std::string setting(const std::string& name) const;
  tn_tensor weight(tn_scope s, const std::string& name) const;
  tn_tensor dense(tn_scope s, tn_tensor x, const std::string& layer) const;
  tn_tensor norm(tn_scope s, tn_tensor x, const std::string& layer) const;
  tn_tensor attend(tn_scope s, tn_tensor x, int64_t layer, const Pass& pass) const;

  Scope scope_;
  tn_store file_;
  std::string architecture_;
  int64_t layers_;
  int64_t head_size_;
  int64_t key_heads_;
  double epsilon_;
};

}  // namespace bench
