// Trains a 784-256-128-10 network on Fashion-MNIST.
//
//   fashion FOLDER
//
// Every random number comes from Tenon, so the demos in other languages end with the same bits.

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <tenon.h>

#include "check.h"
#include "dataset.h"
#include "progress.h"

enum { kLayers = 3, kBatch = 128, kEpochs = 5 };
enum { kWeightSeed = 1, kShuffleSeed = 2 };
static const int64_t kWidths[kLayers + 1] = {kPixels, 256, 128, 10};

typedef struct {
  tn_tensor parameters[2 * kLayers];  // Each layer's weight, then its bias.
} Network;

// The key for the draw numbered `draw`. A key always gives the same numbers.
static tn_tensor key(tn_scope s, int64_t seed, int64_t draw) {
  return tn_random_fold_in(s, tn_random_key(s, seed), tn_scalar_int(s, draw));
}

// He's initialisation, which keeps the activations' size steady from one relu to the next.
static Network initialise(tn_scope s) {
  Network network;
  for (int layer = 0; layer < kLayers; ++layer) {
    const int64_t shape[] = {kWidths[layer + 1], kWidths[layer]};
    tn_tensor normal = tn_random_normal(s, key(s, kWeightSeed, layer), shape, 2, TN_F32);
    tn_tensor weight = tn_mul(s, normal, tn_scalar(s, sqrt(2.0 / (double)shape[1])));
    network.parameters[2 * layer] = tn_variable(s, weight, 1);
    network.parameters[2 * layer + 1] = tn_variable(s, tn_zeros(s, shape, 1, TN_F32), 1);
  }
  return network;
}

static tn_tensor logits(tn_scope s, const Network* network, tn_tensor images) {
  tn_tensor x = tn_div(s, tn_cast(s, images, TN_F32), tn_scalar(s, 255));
  for (int layer = 0; layer < kLayers; ++layer) {
    if (layer > 0) x = tn_relu(s, x);
    x = tn_linear(s, x, network->parameters[2 * layer], network->parameters[2 * layer + 1]);
  }
  return x;
}

// One program for the whole step. It takes a batch's row numbers, updates the network and gives
// the loss.
static tn_program compile_step(tn_scope s, const Network* network, Dataset data) {
  tn_optimizer adamw =
      tn_adamw(s, network->parameters, 2 * kLayers, tn_scalar(s, 1e-3), 0.9, 0.999, 1e-8, 0.01);
  tn_tensor rows = tn_placeholder(s, TN_I64, (int64_t[]){kBatch}, 1);
  tn_tensor scores = logits(s, network, tn_index_select(s, data.images, rows, 0));
  tn_tensor labels = tn_index_select(s, data.labels, rows, 0);
  tn_tensor loss = tn_cross_entropy(s, scores, labels, 0, -100, TN_REDUCTION_MEAN, 0);
  tn_updates updates = tn_updates_new(s);
  check(tn_minimize(adamw, loss, updates));
  return tn_compile(s, &rows, 1, &loss, 1, updates);
}

// The few images that do not fill a last batch wait for another epoch.
static void train_epoch(tn_device device, tn_program step, int64_t count, int epoch) {
  tn_scope epoch_scope = tn_scope_open(device);
  int64_t* order = malloc(count * sizeof *order);
  tn_tensor shuffled =
      tn_random_permutation(epoch_scope, key(epoch_scope, kShuffleSeed, epoch), count);
  check(tn_to_host(shuffled, TN_I64, order, count * sizeof *order));
  tn_release(epoch_scope);

  Progress progress = progress_start(epoch, kEpochs, count / kBatch * kBatch);
  for (int64_t first = 0; first + kBatch <= count; first += kBatch) {
    tn_scope s = tn_scope_open(device);
    tn_tensor rows =
        tn_from_host(s, TN_I64, (int64_t[]){kBatch}, 1, order + first, kBatch * sizeof *order);
    tn_tensor loss = 0;
    double value = 0;
    check(tn_run(s, step, &rows, 1, &loss, 1));
    check(tn_to_host(loss, TN_F64, &value, sizeof value));
    progress_add(&progress, kBatch, value);
    tn_release(s);
  }
  free(order);
}

// FNV-1a over the parameters' 32-bit words.
static uint32_t checksum(const Network* network) {
  uint32_t hash = 2166136261U;
  for (int i = 0; i < 2 * kLayers; ++i) {
    const size_t bytes = tn_device_bytes(network->parameters[i]);
    uint32_t* words = malloc(bytes);
    check(tn_to_host(network->parameters[i], TN_F32, words, bytes));
    for (size_t at = 0; at < bytes / sizeof *words; ++at) hash = (hash ^ words[at]) * 16777619U;
    free(words);
  }
  return hash;
}

static double accuracy(tn_scope s, const Network* network, Dataset data) {
  tn_tensor guesses = tn_argmax(s, logits(s, network, data.images), -1, 0);
  double right = 0;
  check(tn_to_host(tn_sum_all(s, tn_eq(s, guesses, data.labels)), TN_F64, &right, sizeof right));
  return 100 * right / (double)data.count;
}

int main(int argc, char** argv) {
  if (argc != 2) {
    fprintf(stderr, "usage: %s FOLDER, which holds Fashion-MNIST's four files\n", argv[0]);
    return 2;
  }
  tn_device cpu = tn_device_open("cpu");
  Dataset training = dataset_load(cpu, argv[1], "train", kBatch);
  Dataset test = dataset_load(cpu, argv[1], "t10k", kBatch);

  Network network = initialise(cpu);
  tn_program step = compile_step(cpu, &network, training);
  check(step);
  for (int epoch = 1; epoch <= kEpochs; ++epoch) train_epoch(cpu, step, training.count, epoch);

  printf("weights checksum: %08" PRIx32 "\n", checksum(&network));
  printf("test accuracy: %.1f%%\n", accuracy(cpu, &network, test));
  tn_release(cpu);
  return 0;
}
