// The demo's network, 784-256-128-10, and the steps of its training.
#ifndef MLP_H
#define MLP_H

#include <tenon.h>

#include "dataset.h"

enum { kLayers = 3, kParameters = 2 * kLayers };

typedef struct {
  tn_tensor parameters[kParameters];  // Each layer's weight, then its bias.
} Mlp;

Mlp mlp_initialise(tn_scope s);
tn_optimizer mlp_optimizer(tn_scope s, const Mlp* network);
// The mean loss on the images with these row numbers.
tn_tensor mlp_loss(tn_scope s, const Mlp* network, Dataset data, tn_tensor rows);
// FNV-1a over the parameters' 32-bit words.
uint32_t mlp_checksum(const Mlp* network);
// In percent.
double mlp_accuracy(tn_scope s, const Mlp* network, Dataset data);

// The order in which an epoch takes the rows. The caller frees it.
int64_t* shuffled_rows(tn_device device, int64_t count, int epoch);
// Runs a program that takes row numbers, and returns the loss that it gives.
double run_on_rows(tn_scope s, tn_program step, const int64_t* rows, int64_t count);

#endif
