// The models of models.py and networks.py, written against Tenon's public ABI.
#pragma once

#include <tenon.h>

#include <string>
#include <vector>

#include "worker.h"

namespace bench {

using Tensors = std::vector<tn_tensor>;

struct Arguments {
  const Tensors& inputs;
  const Tensors& weights;
  const Sizes& sizes;
  const Tensors& state;  // Variables, whose new values go to `updates`.
  tn_updates updates;
  Tensors& further_outputs;
};

// Records the model's output, which is its loss if it is differentiated or trained.
using Model = tn_tensor (*)(tn_scope, const Arguments&);

Model find_model(const std::string& name);

// Those of networks.py.
tn_tensor resnet18(tn_scope s, const Arguments& in);
tn_tensor cnn(tn_scope s, const Arguments& in);
tn_tensor minilm(tn_scope s, const Arguments& in);
tn_tensor gpt(tn_scope s, const Arguments& in);
tn_tensor gpt2_decode(tn_scope s, const Arguments& in);
// A GPT of 24 layers, and the same with each layer under tn_recompute.
tn_tensor deep_gpt(tn_scope s, const Arguments& in);
tn_tensor recomputed_gpt(tn_scope s, const Arguments& in);

// Those of loops.py.
tn_tensor rk4(tn_scope s, const Arguments& in);
tn_tensor lstm(tn_scope s, const Arguments& in);
tn_tensor per_example(tn_scope s, const Arguments& in);

// Those of spectra.py.
tn_tensor fft(tn_scope s, const Arguments& in);
tn_tensor rfft(tn_scope s, const Arguments& in);
tn_tensor fft2(tn_scope s, const Arguments& in);
tn_tensor stft(tn_scope s, const Arguments& in);

}  // namespace bench
