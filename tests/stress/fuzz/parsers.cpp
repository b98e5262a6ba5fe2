// The targets that parse: safetensors, npy, npz, GGUF and einsum.
#include <set>
#include <utility>

#include "../scratch.h"
#include "targets.h"
#include "tenon.h"
#include "zip_writer.h"

namespace tenon::testing {
namespace {

// A scope for one input, on a device that lasts.
class Trial {
 public:
  Trial() = default;
  Trial(const Trial&) = delete;
  Trial& operator=(const Trial&) = delete;
  ~Trial() { tn_release(scope); }

  tn_tensor ones(const std::vector<int64_t>& shape, tn_dtype dtype) const {
    return tn_ones(scope, shape.data(), shape.size(), dtype);
  }
  // Ranks and sizes, 0 among them, differ from type to type.
  tn_tensor sample_of(tn_dtype dtype) const {
    return ones(std::vector<int64_t>(dtype % 3, dtype % 4), dtype);
  }

  static const std::string& path() {
    static const Scratch scratch;
    static const std::string path = scratch.path("input");
    return path;
  }

  const tn_scope scope = tn_scope_open(device());

 private:
  static tn_device device() {
    static const tn_device cpu = tn_device_open("cpu");
    return cpu;
  }
};

void expect_success(tn_handle outcome) {
  expect(tn_error_code(outcome) == TN_OK, tn_error_message(outcome));
}

// Whether a parser took its input. It may refuse it only with one of `codes`.
bool accepted(tn_handle result, const std::set<tn_code>& codes) {
  if (codes.contains(tn_error_code(result))) return false;
  expect_success(result);
  return true;
}

std::string text_of(tn_text text) {
  expect_success(text);
  std::string copy(tn_text_copy(text, nullptr, 0), '\0');
  tn_text_copy(text, copy.data(), copy.size() + 1);
  return copy;
}

// Returns how many bytes the tensor has.
size_t read_through(const Trial& trial, tn_tensor x) {
  text_of(tn_to_text(trial.scope, x, 4, 100));
  return tn_device_bytes(x);
}

size_t read_store_through(const Trial& trial, tn_store store) {
  size_t bytes = 0;
  for (int64_t i = 0; i < tn_store_count(store); ++i) {
    std::string name = text_of(tn_store_name(trial.scope, store, i));
    bytes += read_through(trial, tn_store_get(trial.scope, store, name.c_str()));
  }
  for (int64_t i = 0; i < tn_store_metadata_count(store); ++i) {
    std::string key = text_of(tn_store_metadata_key(trial.scope, store, i));
    text_of(tn_store_metadata(trial.scope, store, key.c_str()));
  }
  return bytes;
}

std::vector<std::string> safetensors_seeds() {
  Trial trial;
  std::vector<std::string> seeds;
  tn_store store = tn_store_new(trial.scope);
  auto save = [&] {
    expect_success(tn_store_save(store, Trial::path().c_str()));
    seeds.push_back(read_file(Trial::path()));
  };
  save();
  expect_success(tn_store_put(store, "weight", trial.ones({2, 3}, TN_F32)));
  save();
  expect_success(tn_store_set_metadata(store, "format", "\"\xC3\xA9\"\n"));
  for (tn_dtype dtype = TN_BOOL; dtype <= TN_COMPLEX64; ++dtype) {
    expect_success(tn_store_put(store, std::to_string(dtype).c_str(), trial.sample_of(dtype)));
  }
  save();
  const std::string narrow = R"( {"a":{"dtype":"F8_E4M3","shape":[2],"data_offsets":[0,2]},)"
                             R"("b":{"dtype":"F4","shape":[2],"data_offsets":[2,3]}})";
  seeds.push_back(static_cast<char>(narrow.size()) + std::string(7, '\0') + narrow + "123");
  // An index, whose one shard `load_safetensors` provides.
  seeds.emplace_back(R"({"metadata": {"total_size": 24}, "weight_map": {"weight": "./input.0"}})");
  return seeds;
}

// One call loads every format, and GGUF has more grounds for a refusal.
bool is_gguf(std::string_view input) { return input.starts_with("GGUF"); }

bool load_safetensors(std::string_view input) {
  if (is_gguf(input)) return false;
  static const std::string shard = safetensors_seeds()[1];
  Trial trial;
  tn_store store = tn_store_load_memory(trial.scope, input.data(), input.size());
  size_t available = input.size();
  if (!accepted(store, {TN_FILE_ERROR})) {
    if (!input.starts_with('{')) return false;
    write_file(Trial::path(), input);
    write_file(Trial::path() + ".0", shard);
    available += shard.size();
    store = tn_store_load(trial.scope, Trial::path().c_str());
    if (!accepted(store, {TN_FILE_ERROR})) return false;
  }
  // A float of 4 bits becomes one of 16.
  expect(read_store_through(trial, store) < 4 * available, "the tensors outgrow their file");
  return true;
}

std::vector<std::string> npy_seeds() {
  Trial trial;
  std::vector<std::string> seeds;
  for (tn_dtype dtype = TN_BOOL; dtype <= TN_COMPLEX128; ++dtype) {
    if (dtype == TN_BF16) continue;
    expect_success(tn_npy_save(trial.sample_of(dtype), Trial::path().c_str()));
    seeds.push_back(read_file(Trial::path()));
  }
  // The library never writes Fortran order, big-endian elements or version 2.
  std::string other = seeds.back();
  other.replace(other.find("False"), 5, "True ");
  seeds.push_back(other.replace(other.find('<'), 1, ">"));
  seeds.push_back(other.replace(6, 1, "\x02").insert(10, 2, '\0'));
  return seeds;
}

bool load_npy(std::string_view input) {
  Trial trial;
  write_file(Trial::path(), input);
  tn_tensor x = tn_npy_load(trial.scope, Trial::path().c_str());
  if (!accepted(x, {TN_FILE_ERROR})) return false;
  expect(read_through(trial, x) < input.size(), "the tensor has more bytes than its file");
  return true;
}

std::vector<std::string> npz_seeds() {
  const std::vector<std::string> arrays = npy_seeds();
  std::vector<std::string> seeds = {write_zip({}, {})};
  for (bool deflated : {false, true}) {
    for (bool zip64 : {false, true}) {
      seeds.push_back(write_zip({{"a.npy", arrays[5]}, {"notes", "text"}, {"b.npy", arrays.back()}},
                                {deflated, zip64}));
    }
  }
  return seeds;
}

bool load_npz(std::string_view input) {
  constexpr size_t kMostRatio = 1032;  // Deflate's.
  if (is_gguf(input)) return false;
  Trial trial;
  tn_store store = tn_store_load_memory(trial.scope, input.data(), input.size());
  if (!accepted(store, {TN_FILE_ERROR})) return false;
  expect(read_store_through(trial, store) < kMostRatio * input.size(),
         "the tensors have more bytes than their archive could");
  return true;
}

std::vector<std::string> gguf_seeds() {
  Trial trial;
  std::vector<std::string> seeds;
  tn_store store = tn_store_new(trial.scope);
  auto save = [&] {
    expect_success(tn_store_save_gguf(store, Trial::path().c_str()));
    seeds.push_back(read_file(Trial::path()));
  };
  expect_success(tn_store_set_typed_metadata(store, "general.alignment", "8", "u32"));
  expect_success(tn_store_set_typed_metadata(store, "tokens", R"(["a",""])", "string[]"));
  expect_success(tn_store_set_typed_metadata(store, "scores", "[0.5,1]", "f32[]"));
  expect_success(tn_store_put(store, "norm", trial.ones({2, 3}, TN_F16)));
  save();
  for (tn_block_format format : {TN_BLOCK_FORMAT_Q5_0, TN_BLOCK_FORMAT_Q4_K}) {
    tn_tensor weight = tn_quantize(trial.scope, trial.ones({2, 256}, TN_F32), format);
    expect_success(tn_store_put(store, "weight", weight));
    save();
  }
  return seeds;
}

bool load_gguf(std::string_view input) {
  if (!is_gguf(input)) return false;
  Trial trial;
  tn_store store = tn_store_load_memory(trial.scope, input.data(), input.size());
  if (!accepted(store, {TN_FILE_ERROR, TN_UNSUPPORTED, TN_LIMIT_EXCEEDED})) return false;
  expect(read_store_through(trial, store) < input.size(), "the tensors outgrow their file");
  return true;
}

std::vector<std::string> einsum_seeds() {
  return {"ij,jk->ik",
          "ii",
          "ii->i",
          "i,j",
          "bhqd,bhkd->bhqk",
          "...ij,...jk->...ik",
          "a...b,b...->a...",
          "ab, bc, cd, de -> ae",
          "A,a,->",
          "abc->cba"};
}

// The operands are all ones, and a label decides its size. So the result's elements add up to the
// number of ways to choose a value for every label.
bool contract(std::string_view input) {
  constexpr double kMostTerms = 1e5;
  const std::string equation(input.substr(0, input.find('\0')));
  std::string inputs = equation;
  std::erase(inputs, ' ');
  inputs = inputs.substr(0, inputs.find("->")) + ',';

  Trial trial;
  std::vector<tn_tensor> operands;
  std::vector<int64_t> shape;
  std::set<char> seen;
  double terms = 1;
  for (size_t at = 0; at < inputs.size(); ++at) {
    char label = inputs[at];
    if (label == ',') {
      operands.push_back(trial.ones(std::exchange(shape, {}), TN_F64));
      continue;
    }
    if (inputs.compare(at, 3, "...") == 0) at += 2;  // It stands for one axis.
    shape.push_back(1 + static_cast<unsigned char>(label) % 3);
    if (seen.insert(label).second) terms *= static_cast<double>(shape.back());
  }
  tn_tensor result = tn_einsum(trial.scope, operands.data(), operands.size(), equation.c_str());
  if (!accepted(result, {TN_INVALID_ARGUMENT, TN_SHAPE_MISMATCH, TN_LIMIT_EXCEEDED})) return false;
  if (terms > kMostTerms) return true;
  double total = 0;
  expect_success(tn_to_host(tn_sum_all(trial.scope, result), TN_F64, &total, sizeof(total)));
  expect(total == terms, "einsum found " + std::to_string(total) + " of " + std::to_string(terms));
  return true;
}

}  // namespace

const FuzzTarget kSafetensors = {"safetensors", safetensors_seeds, load_safetensors};
const FuzzTarget kNpy = {"npy", npy_seeds, load_npy};
const FuzzTarget kNpz = {"npz", npz_seeds, load_npz};
const FuzzTarget kGguf = {"gguf", gguf_seeds, load_gguf};
const FuzzTarget kEinsum = {"einsum", einsum_seeds, contract};

}  // namespace tenon::testing
