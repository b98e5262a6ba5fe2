// The public ABI with exceptions, strings and vectors.
#pragma once

#include <tenon.h>

#include <stdexcept>
#include <string>
#include <vector>

namespace cli {

// Gives a handle back, or throws the error that it stands for.
tn_handle check(tn_handle handle);
// The contents of a text, which this releases.
std::string take_text(tn_text text);

// A device or a scope, which releases what it owns at the end of a block.
class Scope {
 public:
  explicit Scope(tn_scope opened) : handle_(check(opened)) {}
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;
  ~Scope() { tn_release(handle_); }

  operator tn_scope() const { return handle_; }

 private:
  tn_scope handle_;
};

std::vector<int64_t> dims_of(tn_tensor x);
inline bool is_symbolic(int64_t dim) { return dim < 0; }
std::string dim_text(int64_t dim);

std::string dtype_name(tn_dtype dtype);
inline bool is_integer(tn_dtype dtype) { return dtype >= TN_I8 && dtype <= TN_U64; }
inline bool is_float(tn_dtype dtype) { return dtype >= TN_F16 && dtype <= TN_F64; }
// As in `f32[batch,2]`.
std::string type_text(tn_tensor x);

struct Port {
  std::string name;
  tn_tensor like;  // A placeholder, or 0 if the file leaves the rank open.
};

struct Model {
  tn_program program;
  std::vector<Port> inputs;
  std::vector<Port> outputs;
};

Model load_model(tn_scope scope, const std::string& path);
// Returns once the device has finished.
std::vector<tn_tensor> run_model(tn_scope scope, const Model& model,
                                 const std::vector<tn_tensor>& inputs);

}  // namespace cli
