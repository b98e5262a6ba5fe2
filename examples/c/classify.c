// Says what a JPEG or PNG shows, with a ResNet-18 whose weights have timm's or torchvision's names.
//
//   classify IMAGE WEIGHTS LABELS [LOGITS.npy]

#include <errno.h>
#include <stb_image.h>
#include <stdio.h>
#include <string.h>
#include <tenon.h>

#include "check.h"
#include "labels.h"

enum { kSide = 224, kStages = 4, kShown = 5, kLongestName = 64 };

// The weights were trained on images with ImageNet's means and deviations taken out.
static const float kMeans[] = {0.485F, 0.456F, 0.406F}, kDeviations[] = {0.229F, 0.224F, 0.225F};

// Bytes, as [1, 3, height, width].
static tn_tensor read_image(tn_scope s, const char* path) {
  int width = 0, height = 0;
  errno = 0;
  stbi_uc* pixels = stbi_load(path, &width, &height, NULL, 3);
  if (!pixels) {
    fprintf(stderr, "error: %s: cannot be read as a JPEG or PNG: %s\n", path,
            errno ? strerror(errno) : stbi_failure_reason());
    exit(1);
  }
  const int64_t shape[] = {1, height, width, 3};
  tn_tensor image = tn_from_host(s, TN_U8, shape, 4, pixels, (size_t)height * width * 3);
  stbi_image_free(pixels);
  return tn_permute(s, image, (int64_t[]){0, 3, 1, 2}, 4);
}

// The middle square, less a twentieth, at the network's size and scale.
static tn_tensor prepare(tn_scope s, tn_tensor image) {
  int64_t shape[4];
  check(tn_shape(image, shape, 4));
  int64_t side = shape[2] < shape[3] ? shape[2] : shape[3];
  side -= side / 20;
  for (int axis = 2; axis < 4; ++axis) {
    image = tn_narrow(s, image, axis, (shape[axis] - side) / 2, side);
  }
  tn_tensor x = tn_div(s, tn_cast(s, image, TN_F32), tn_scalar(s, 255));
  // Shrinking by interpolation would skip pixels, and turn fine textures into false patterns.
  const int64_t sizes[] = {kSide, kSide}, colours[] = {3, 1, 1};
  x = side > kSide ? tn_adaptive_avg_pool(s, x, sizes, 2) : tn_resize_linear(s, x, sizes, 2, 0, 0);
  x = tn_sub(s, x, tn_from_host(s, TN_F32, colours, 3, kMeans, sizeof kMeans));
  return tn_div(s, x, tn_from_host(s, TN_F32, colours, 3, kDeviations, sizeof kDeviations));
}

// The weights whose names start with `prefix`.
typedef struct {
  tn_store store;
  char prefix[kLongestName];
} Module;

static int has(const Module* module, const char* name) {
  char whole_name[2 * kLongestName];
  snprintf(whole_name, sizeof whole_name, "%s%s", module->prefix, name);
  return tn_store_has(module->store, whole_name);
}

static tn_tensor get(tn_scope s, const Module* module, const char* layer, const char* name) {
  char whole_name[2 * kLongestName];
  snprintf(whole_name, sizeof whole_name, "%s%s.%s", module->prefix, layer, name);
  return tn_cast(s, tn_store_get(s, module->store, whole_name), TN_F32);
}

// The statistics are constants, so compiling folds them into a scale and a shift for each channel,
// which the convolution applies as it writes.
static tn_tensor conv_norm(tn_scope s, const Module* module, const char* conv, const char* norm,
                           tn_tensor x, int64_t stride, int64_t padding) {
  x = tn_conv(s, x, get(s, module, conv, "weight"), 0, (int64_t[]){stride, stride}, 2,
              (int64_t[]){padding, padding}, 2, (int64_t[]){1, 1}, 2, 1);
  return tn_batch_norm(s, x, get(s, module, norm, "running_mean"),
                       get(s, module, norm, "running_var"), get(s, module, norm, "weight"),
                       get(s, module, norm, "bias"), 1e-5);
}

static tn_tensor block(tn_scope s, const Module* module, tn_tensor x, int64_t stride) {
  if (has(module, "conv3.weight")) {
    fprintf(stderr, "error: the model has bottleneck blocks, so it is no ResNet-18 or ResNet-34\n");
    exit(1);
  }
  tn_tensor residual = tn_relu(s, conv_norm(s, module, "conv1", "bn1", x, stride, 1));
  residual = conv_norm(s, module, "conv2", "bn2", residual, 1, 1);
  if (stride > 1) x = conv_norm(s, module, "downsample.0", "downsample.1", x, stride, 0);
  return tn_relu(s, tn_add(s, x, residual));
}

static tn_tensor resnet(tn_scope s, tn_store weights, tn_tensor x) {
  const Module model = {weights, ""};
  const int64_t ones[] = {1, 1};
  x = tn_relu(s, conv_norm(s, &model, "conv1", "bn1", x, 2, 3));
  x = tn_max_pool(s, x, (int64_t[]){3, 3}, 2, (int64_t[]){2, 2}, 2, ones, 2, ones, 2, 0);
  for (int stage = 1; stage <= kStages; ++stage) {
    for (int i = 0;; ++i) {
      Module module = model;
      snprintf(module.prefix, sizeof module.prefix, "layer%d.%d.", stage, i);
      if (i > 0 && !has(&module, "conv1.weight")) break;
      x = block(s, &module, x, stage > 1 && i == 0 ? 2 : 1);
    }
  }
  x = tn_mean(s, x, (int64_t[]){2, 3}, 2, 0);
  return tn_linear(s, x, get(s, &model, "fc", "weight"), get(s, &model, "fc", "bias"));
}

static void print_likeliest(tn_scope s, tn_tensor logits, const char* labels_path) {
  int64_t shape[2], classes[kShown];
  double chances[kShown];
  check(tn_shape(logits, shape, 2));
  const int64_t shown = shape[1] < kShown ? shape[1] : kShown;
  tn_tensor values = 0, indices = 0;
  check(tn_top_k(s, tn_softmax(s, logits, -1), shown, -1, 1, &values, &indices));
  check(tn_to_host(values, TN_F64, chances, shown * sizeof *chances));
  check(tn_to_host(indices, TN_I64, classes, shown * sizeof *classes));

  cJSON* labels = labels_read(labels_path, shape[1]);
  for (int i = 0; i < shown; ++i) {
    printf("%5.1f%%  %s\n", 100 * chances[i], labels_name(labels, classes[i]));
  }
  cJSON_Delete(labels);
}

int main(int argc, char** argv) {
  if (argc != 4 && argc != 5) {
    return fprintf(stderr, "usage: %s IMAGE WEIGHTS LABELS [LOGITS.npy]\n", argv[0]), 2;
  }
  tn_device cpu = tn_device_open("cpu");
  tn_tensor image = prepare(cpu, read_image(cpu, argv[1]));

  tn_store weights = tn_store_load(cpu, argv[2]);
  check(weights);
  tn_tensor input = tn_placeholder(cpu, TN_F32, (int64_t[]){1, 3, kSide, kSide}, 4);
  tn_tensor output = resnet(cpu, weights, input);
  tn_program program = tn_compile(cpu, &input, 1, &output, 1, 0);

  tn_tensor logits = 0;
  check(tn_run(cpu, program, &image, 1, &logits, 1));
  print_likeliest(cpu, logits, argv[3]);
  if (argc == 5) check(tn_npy_save(logits, argv[4]));
  tn_release(cpu);
  return 0;
}
