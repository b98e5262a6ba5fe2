#include "mlp.h"

#include <math.h>
#include <stdlib.h>

#include "check.h"

enum { kWeightSeed = 1, kShuffleSeed = 2 };
static const int64_t kWidths[kLayers + 1] = {kPixels, 256, 128, 10};

// The key for the draw numbered `draw`. A key always gives the same numbers.
static tn_tensor key(tn_scope s, int64_t seed, int64_t draw) {
  return tn_random_fold_in(s, tn_random_key(s, seed), tn_scalar_int(s, draw));
}

// He's initialisation, which keeps the activations' size steady from one relu to the next.
Mlp mlp_initialise(tn_scope s) {
  Mlp network;
  for (int layer = 0; layer < kLayers; ++layer) {
    const int64_t shape[] = {kWidths[layer + 1], kWidths[layer]};
    tn_tensor normal = tn_random_normal(s, key(s, kWeightSeed, layer), shape, 2, TN_F32);
    tn_tensor weight = tn_mul(s, normal, tn_scalar(s, sqrt(2.0 / (double)shape[1])));
    network.parameters[2 * layer] = tn_variable(s, weight, 1);
    network.parameters[2 * layer + 1] = tn_variable(s, tn_zeros(s, shape, 1, TN_F32), 1);
  }
  return network;
}

tn_optimizer mlp_optimizer(tn_scope s, const Mlp* network) {
  return tn_adamw(s, network->parameters, kParameters, tn_scalar(s, 1e-3), 0.9, 0.999, 1e-8, 0.01);
}

static tn_tensor logits(tn_scope s, const Mlp* network, tn_tensor images) {
  tn_tensor x = tn_div(s, tn_cast(s, images, TN_F32), tn_scalar(s, 255));
  for (int layer = 0; layer < kLayers; ++layer) {
    if (layer > 0) x = tn_relu(s, x);
    x = tn_linear(s, x, network->parameters[2 * layer], network->parameters[2 * layer + 1]);
  }
  return x;
}

tn_tensor mlp_loss(tn_scope s, const Mlp* network, Dataset data, tn_tensor rows) {
  tn_tensor scores = logits(s, network, tn_index_select(s, data.images, rows, 0));
  tn_tensor labels = tn_index_select(s, data.labels, rows, 0);
  return tn_cross_entropy(s, scores, labels, 0, -100, TN_REDUCTION_MEAN, 0);
}

uint32_t mlp_checksum(const Mlp* network) {
  uint32_t hash = 2166136261U;
  for (int i = 0; i < kParameters; ++i) {
    const size_t bytes = tn_device_bytes(network->parameters[i]);
    uint32_t* words = malloc(bytes);
    check(tn_to_host(network->parameters[i], TN_F32, words, bytes));
    for (size_t at = 0; at < bytes / sizeof *words; ++at) hash = (hash ^ words[at]) * 16777619U;
    free(words);
  }
  return hash;
}

double mlp_accuracy(tn_scope s, const Mlp* network, Dataset data) {
  tn_tensor guesses = tn_argmax(s, logits(s, network, data.images), -1, 0);
  double right = 0;
  check(tn_to_host(tn_sum_all(s, tn_eq(s, guesses, data.labels)), TN_F64, &right, sizeof right));
  return 100 * right / (double)data.count;
}

int64_t* shuffled_rows(tn_device device, int64_t count, int epoch) {
  tn_scope s = tn_scope_open(device);
  int64_t* order = malloc(count * sizeof *order);
  tn_tensor shuffled = tn_random_permutation(s, key(s, kShuffleSeed, epoch), count);
  check(tn_to_host(shuffled, TN_I64, order, count * sizeof *order));
  tn_release(s);
  return order;
}

double run_on_rows(tn_scope s, tn_program step, const int64_t* rows, int64_t count) {
  tn_tensor input = tn_from_host(s, TN_I64, &count, 1, rows, count * sizeof *rows), loss = 0;
  double value = 0;
  check(tn_run(s, step, &input, 1, &loss, 1));
  check(tn_to_host(loss, TN_F64, &value, sizeof value));
  return value;
}
