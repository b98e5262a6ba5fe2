// A plan that the real cuDNN has made, read back from it, and what running it would compute.
#pragma once

#include <cudnn_graph.h>

#include <map>

#include "convolution.h"

namespace tenon::stand_in {

// A variant pack. cuDNN does not give its lists back, so they are noted as they are set.
struct Pack {
  cudnnBackendDescriptor_t descriptor = nullptr;
  Ints numbers;
  std::vector<CUdeviceptr> addresses;
};

class Plan {
 public:
  explicit Plan(cudnnBackendDescriptor_t plan);

  // "cudnn", then forward, data or weight, each fused operation, and any of these notes on the
  // engine: tensor_core, nondeterministic.
  const std::string& name() const { return name_; }

  // Checks the addresses in a pack, and queues the work.
  void execute(const Pack& pack, CUstream stream);

 private:
  struct Tensor {
    View view;
    int64_t alignment;
    bool is_virtual;
  };
  // Adds a tensor, or is a ReLU if it has none.
  struct Pointwise {
    std::string term;
  };

  void read_graph(const std::string& json);
  void compute() const;

  std::string name_ = "cudnn";
  std::map<std::string, Tensor> tensors_;  // By their numbers.
  Convolution convolution_;
  Convolution::Wanted wanted_ = Convolution::Wanted::kY;
  std::string x_, w_, y_, result_;
  std::vector<Pointwise> epilogue_;
  bool uses_tensor_cores_;
  bool keeps_nan_;
  int64_t scratch_bytes_;
};

}  // namespace tenon::stand_in
