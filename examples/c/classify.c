// Says what a JPEG or PNG shows, with a ResNet-18 whose weights have timm's or torchvision's names.
//
//   classify IMAGE WEIGHTS LABELS [LOGITS.npy]
//
// WEIGHTS is a file, or a folder that may also have timm's config.json. Unless that names the
// classes, the JSON file LABELS does.

#include <stdio.h>
#include <string.h>
#include <tenon.h>

#include "check.h"
#include "config.h"
#include "image.h"
#include "labels.h"

enum { kStages = 4, kShown = 5, kLongestName = 64 };

// The weights whose names start with `prefix`.
typedef struct {
  tn_store store;
  tn_store used;  // Those that the network has asked for.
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
  tn_tensor weight = tn_store_get(s, module->store, whole_name);
  check(tn_store_put(module->used, whole_name, weight));
  return tn_cast(s, weight, TN_F32);
}

// A weight that is left over belongs to a layer that this network lacks.
static void require_all_used(tn_scope s, const Module* model) {
  for (int64_t i = 0; i < tn_store_count(model->store); ++i) {
    char name[4 * kLongestName];
    tn_text_copy(tn_store_name(s, model->store, i), name, sizeof name);
    if (tn_store_has(model->used, name) || strstr(name, ".num_batches_tracked")) continue;
    fprintf(stderr, "error: the model has %s, so it is no ResNet-18 or ResNet-34\n", name);
    exit(1);
  }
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
  if (stride > 1 || has(module, "downsample.0.weight")) {
    x = conv_norm(s, module, "downsample.0", "downsample.1", x, stride, 0);
  }
  return tn_relu(s, tn_add(s, x, residual));
}

static tn_tensor resnet(tn_scope s, tn_store weights, tn_tensor x) {
  const Module model = {weights, tn_store_new(s), ""};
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
  x = tn_linear(s, x, get(s, &model, "fc", "weight"), get(s, &model, "fc", "bias"));
  require_all_used(s, &model);
  return x;
}

static void print_likeliest(tn_scope s, tn_tensor logits, const Config* labels) {
  int64_t shape[2], classes[kShown];
  double chances[kShown];
  check(tn_shape(logits, shape, 2));
  const int64_t shown = shape[1] < kShown ? shape[1] : kShown;
  tn_tensor values = 0, indices = 0;
  check(tn_top_k(s, tn_softmax(s, logits, -1), shown, -1, 1, &values, &indices));
  check(tn_to_host(values, TN_F64, chances, shown * sizeof *chances));
  check(tn_to_host(indices, TN_I64, classes, shown * sizeof *classes));

  labels_check(labels, shape[1]);
  for (int i = 0; i < shown; ++i) {
    printf("%5.1f%%  %s\n", 100 * chances[i], labels_name(labels, classes[i]));
  }
}

int main(int argc, char** argv) {
  if (argc != 4 && argc != 5) {
    return fprintf(stderr, "usage: %s IMAGE WEIGHTS LABELS [LOGITS.npy]\n", argv[0]), 2;
  }
  Config config = config_of_model(argv[2]);
  config_check_network(&config);
  const Preparation how = config_preparation(&config);
  if (!labels_are_in(&config)) {
    cJSON_Delete(config.json);
    config = config_read(argv[3]);
  }

  tn_device cpu = tn_device_open("cpu");
  tn_tensor image = image_prepare(cpu, image_read(cpu, argv[1]), &how);

  tn_store weights = tn_store_load(cpu, argv[2]);
  check(weights);
  tn_tensor input = tn_placeholder(cpu, TN_F32, (int64_t[]){1, 3, how.side, how.side}, 4);
  tn_tensor output = resnet(cpu, weights, input);
  tn_program program = tn_compile(cpu, &input, 1, &output, 1, 0);

  tn_tensor logits = 0;
  check(tn_run(cpu, program, &image, 1, &logits, 1));
  print_likeliest(cpu, logits, &config);
  if (argc == 5) check(tn_npy_save(logits, argv[4]));
  cJSON_Delete(config.json);
  tn_release(cpu);
  return 0;
}
