// Times every tile of the fused convolution on a GPU, and prints the costs that belong in the table
// of lib/backend/cuda/conv/conv_choice.cpp. No caller can pin a tile, so this reaches inside.
//
//   bench-conv-tiles [--rehearse]

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <future>
#include <map>
#include <memory>
#include <string_view>

#include "backend/cuda/conv/conv_choice.h"
#include "backend/cuda/cuda_backend.h"
#include "ops/activation.h"
#include "ops/conv.h"
#include "ops/elementwise.h"
#include "ops/random.h"
#include "ops/shape.h"
#include "runtime/evaluate.h"
#include "runtime/program.h"

namespace tenon::cuda {
namespace {

struct Layer {
  int batch, inputs, outputs, height, width, stride;

  int y_height() const { return tiles_of(height, stride); }
  int y_width() const { return tiles_of(width, stride); }
};

// The benchmark's layers, and ResNet-18's.
constexpr Layer kLayers[] = {
    {3, 32, 32, 11, 70, 1},    {40, 32, 32, 11, 70, 1},    {3, 64, 64, 7, 131, 1},
    {40, 64, 64, 7, 131, 1},   {3, 32, 64, 13, 133, 2},    {40, 32, 64, 13, 133, 2},
    {1, 32, 32, 80, 998, 1},   {32, 32, 32, 80, 998, 1},   {1, 64, 64, 40, 499, 1},
    {32, 64, 64, 40, 499, 1},  {1, 128, 128, 20, 250, 1},  {32, 128, 128, 20, 250, 1},
    {1, 256, 256, 10, 125, 1}, {32, 256, 256, 10, 125, 1}, {32, 32, 64, 80, 998, 2},
    {64, 64, 64, 56, 56, 1},   {64, 64, 128, 56, 56, 2},   {64, 128, 128, 28, 28, 1},
};
constexpr Layer kRehearsed = {1, 8, 8, 3, 5, 2};

// Below this many sums, launching and the last wave of blocks hide what a tile costs.
constexpr double kFewestSums = 4e6;

struct Contender {
  std::string name;
  Choices choices;
  const ConvTuning* tuning = nullptr;
};

std::vector<Contender> contenders_for(const Layer& layer) {
  std::vector<Contender> all = {{"planned", {Math::kFp32, ConvKernel::kAuto}},
                                {"cuDNN", {Math::kFp32, ConvKernel::kCudnn}},
                                {"cuDNN tf32", {Math::kTf32, ConvKernel::kCudnn}}};
  for (const ConvTuning& tuning : conv_tunings()) {
    if (!suits(tuning, layer.stride, layer.outputs)) continue;
    std::string name = concat(tuning.kernel == ConvKernel::kTensorCore ? "tf32 " : "", tuning.lines,
                              "x", tuning.columns, "x", tuning.outputs);
    if (tuning.slices > 1) name += concat("/", tuning.slices);
    all.push_back({name, {Math::kFp32, algorithm_of(tuning)}, &tuning});
  }
  return all;
}

// One layer in one layout, with its data.
class Trial {
 public:
  Trial(Device& device, const Layer& layer, bool planar, int copies)
      : device_(device), layer_(layer), planar_(planar) {
    x_ = random(image(layer.inputs, layer.height, layer.width));
    residual_ = random(image(layer.outputs, layer.y_height(), layer.y_width()));
    bias_ = random({layer.outputs});
    while (std::ssize(weights_) < copies) {
      weights_.push_back(random({layer.outputs, layer.inputs, 3, 3}));
    }
  }

  // The layer once for each weight, so that one launch is shared among them. Null if refused.
  std::unique_ptr<Program> compile(Choices choices) const {
    Tensor x = placeholder(x_.type());
    auto given = [&](const Tensor& image) {
      return planar_ ? image : ops::move_axis(image, -1, 1);
    };
    Tensors outputs;
    for (const Tensor& weight : weights_) {
      Tensor y = ops::conv(given(x), weight, bias_, {layer_.stride}, {1}, {1}, 1, choices);
      y = ops::relu(y + given(residual_));
      outputs.push_back(planar_ ? y : ops::move_axis(y, 1, -1));
    }
    try {
      auto program = std::make_unique<Program>(device_, Tensors{x}, outputs, std::span<Update>());
      run(*program, 1);
      return program;
    } catch (const Error& error) {
      if (error.code() == Code::kPinDevice || error.code() == Code::kPinGeometry) return nullptr;
      throw;
    }
  }

  // Of one layer: the least of some samples, each of which ends by waiting for the device.
  double microseconds(const Program& program, int samples) const {
    constexpr double kSampleSeconds = 0.005;
    double least = run(program, samples);
    for (int sample = 1; sample < samples; ++sample) {
      least = std::min(least, run(program, static_cast<int>(kSampleSeconds / least) + 1));
    }
    return least * 1e6 / static_cast<double>(weights_.size());
  }

 private:
  Shape image(int channels, int height, int width) const {
    return planar_ ? Shape{layer_.batch, channels, height, width}
                   : Shape{layer_.batch, height, width, channels};
  }

  Tensor random(const Shape& shape) {
    Tensor values = ops::random_uniform(ops::random_key(++seed_), shape) - 0.5;
    evaluate(device_, Tensors{values});
    return values;
  }

  // Returns the seconds that each run took.
  double run(const Program& program, int count) const {
    auto start = std::chrono::steady_clock::now();
    for (int done = 0; done < count; ++done) {
      Tensors outputs(program.output_count());
      program.run(device_, Tensors{x_}, outputs);
    }
    device_.backend().synchronize();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / count;
  }

  Device& device_;
  Layer layer_;
  bool planar_;
  int64_t seed_ = 0;
  Tensor x_;
  Tensor residual_;
  Tensor bias_;
  Tensors weights_;
};

double padded_sums(const Layer& layer, const ConvTuning& tuning) {
  auto padded = [](int size, int tile) { return static_cast<double>(tiles_of(size, tile)) * tile; };
  return padded(layer.batch * layer.y_height(), tuning.lines) *
         padded(layer.y_width(), tuning.columns) * padded(layer.outputs, tuning.outputs);
}

class Sweep {
 public:
  explicit Sweep(bool is_rehearsal) : is_rehearsal_(is_rehearsal) {
    std::printf("\nTiles of lines x columns x outputs / slices, on %s. Microseconds a layer.\n",
                device_.backend().description().c_str());
    std::printf("cuDNN is as Tenon calls it. A star marks the fastest of each kernel.\n");
  }

  void time(const Layer& layer, bool planar) {
    bool is_short = layer.batch * layer.y_height() * layer.y_width() * layer.outputs < kFewestSums;
    Trial trial(device_, layer, planar, is_short ? 8 : 1);
    std::vector<Contender> contenders = contenders_for(layer);
    // NVRTC takes most of a second for each, so all compile at once, before any is timed.
    std::vector<std::future<std::unique_ptr<Program>>> programs;
    programs.reserve(contenders.size());
    for (const Contender& each : contenders) {
      programs.push_back(std::async(std::launch::async, &Trial::compile, &trial, each.choices));
    }
    for (const auto& program : programs) program.wait();
    std::vector<double> times;
    for (auto& future : programs) {
      std::unique_ptr<Program> program = future.get();
      times.push_back(program ? trial.microseconds(*program, is_rehearsal_ ? 1 : 5) : INFINITY);
    }
    report(layer, planar, contenders, times);
  }

  void print_costs() const {
    std::printf("\nThe table, with a cost of 0 where no large layer took the tile:\n");
    for (const ConvTuning& row : conv_tunings()) {
      const char* name = row.slices > 1 ? "kFp32Small" : "kFp32";
      if (row.kernel == ConvKernel::kTensorCore) name = "kTensorCore";
      std::printf("    {ConvKernel::%s, %d, %2d, %2d, %d, %d, %3.0f, %3.0f},\n", name, row.stride,
                  row.lines, row.columns, row.outputs, row.slices, cost(row, false),
                  cost(row, true));
    }
  }

 private:
  void report(const Layer& layer, bool planar, const std::vector<Contender>& contenders,
              const std::vector<double>& times) {
    std::printf("\nbatch %d, %d to %d channels, %dx%d, stride %d, %s\n", layer.batch, layer.inputs,
                layer.outputs, layer.height, layer.width, layer.stride,
                planar ? "planar" : "channels last");
    for (size_t i = 0; i < contenders.size(); ++i) {
      const ConvTuning* tuning = contenders[i].tuning;
      double least_time = INFINITY;
      double least_each = INFINITY;
      for (size_t j = 0; tuning != nullptr && j < contenders.size(); ++j) {
        const ConvTuning* other = contenders[j].tuning;
        if (other == nullptr || other->kernel != tuning->kernel) continue;
        least_time = std::min(least_time, times[j]);
        least_each = std::min(least_each, times[j] / padded_sums(layer, *other));
      }
      bool ran = std::isfinite(times[i]);
      std::printf("    %-14s %9.1f%s\n", contenders[i].name.c_str(), times[i],
                  ran && times[i] == least_time ? " *" : "");
      if (ran && tuning != nullptr &&
          (is_rehearsal_ || padded_sums(layer, *tuning) >= kFewestSums)) {
        shares_[{tuning, planar}].push_back(times[i] / padded_sums(layer, *tuning) / least_each);
      }
    }
    std::fflush(stdout);
  }

  // The geometric mean over the large layers, or 0 if none took this tile.
  double cost(const ConvTuning& tuning, bool planar) const {
    auto found = shares_.find({&tuning, planar});
    if (found == shares_.end()) return 0;
    double total = 0;
    for (double share : found->second) total += std::log(share);
    return 100 * std::exp(total / static_cast<double>(found->second.size()));
  }

  Device device_{open_backend(0)};
  bool is_rehearsal_;
  std::map<std::pair<const ConvTuning*, bool>, std::vector<double>> shares_;
};

}  // namespace
}  // namespace tenon::cuda

int main(int argc, char** argv) try {
  using namespace tenon::cuda;
  bool is_rehearsal = argc > 1 && std::string_view(argv[1]) == "--rehearse";
  Sweep sweep(is_rehearsal);
  for (const Layer& layer : is_rehearsal ? std::span<const Layer>(&kRehearsed, 1) : kLayers) {
    for (bool planar : {false, true}) sweep.time(layer, planar);
  }
  sweep.print_costs();
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "bench-conv-tiles: %s\n", error.what());
  return 1;
}
