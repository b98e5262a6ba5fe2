#include "convolution.h"

namespace tenon::stand_in {
namespace {

struct Axis {
  int64_t x = 1;
  int64_t taps = 1;
  int64_t y = 1;
  int64_t stride = 1;
  int64_t dilation = 1;
  int64_t low = 0;

  int64_t source(int64_t output, int64_t tap) const {
    return output * stride + tap * dilation - low;
  }
};

// Elements of one channel of y, with those of one channel of x that one tap joins them to.
struct Run {
  int64_t x, tap, y, length;
};

// The runs along the last axis, of which the padding has none.
std::vector<Run> runs_of(const std::vector<Axis>& axes) {
  std::vector<Run> runs = {{0, 0, 0, 1}};
  for (const Axis& axis : axes) {
    std::vector<Run> longer;
    for (const Run& run : runs) {
      for (int64_t tap = 0; tap < axis.taps; ++tap) {
        bool extends = false;
        for (int64_t output = 0; output < axis.y; ++output) {
          int64_t source = axis.source(output, tap);
          if (source < 0 || source >= axis.x) continue;
          if (extends) {
            ++longer.back().length;
          } else {
            longer.push_back(
                {run.x * axis.x + source, run.tap * axis.taps + tap, run.y * axis.y + output, 1});
          }
          extends = &axis == &axes.back();
        }
      }
    }
    runs = std::move(longer);
  }
  return runs;
}

void join(Convolution::Wanted wanted, double* x, int64_t stride, double& w, double* y,
          int64_t length) {
  double weight = w;
  if (wanted == Convolution::Wanted::kY) {
    for (int64_t i = 0; i < length; ++i) y[i] += x[i * stride] * weight;
  } else if (wanted == Convolution::Wanted::kX) {
    for (int64_t i = 0; i < length; ++i) x[i * stride] += y[i] * weight;
  } else {
    for (int64_t i = 0; i < length; ++i) weight += x[i * stride] * y[i];
    w = weight;
  }
}

}  // namespace

void Convolution::accumulate(Wanted wanted, Doubles& x, Doubles& w, Doubles& y) const {
  std::vector<Axis> axes;
  Axis all;
  for (size_t i = 0; i < strides.size(); ++i) {
    axes.push_back(
        {x_shape[i + 2], w_shape[i + 2], y_shape[i + 2], strides[i], dilations[i], low[i]});
    all = {all.x * axes[i].x, all.taps * axes[i].taps, all.y * axes[i].y};
  }
  std::vector<Run> runs = runs_of(axes);
  int64_t outputs = w_shape[0];
  int64_t group_channels = w_shape[1];
  int64_t group_outputs = outputs / (x_shape[1] / group_channels);
  for (int64_t plane = 0; plane < x_shape[0] * outputs; ++plane) {
    int64_t output = plane % outputs;
    int64_t first_channel = plane / outputs * x_shape[1] + output / group_outputs * group_channels;
    for (int64_t channel = 0; channel < group_channels; ++channel) {
      for (const Run& run : runs) {
        join(wanted, &x[(first_channel + channel) * all.x + run.x], strides.back(),
             w[(output * group_channels + channel) * all.taps + run.tap], &y[plane * all.y + run.y],
             run.length);
      }
    }
  }
}

}  // namespace tenon::stand_in
