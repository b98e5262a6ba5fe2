// Trains the network of mlp.c on Fashion-MNIST.
//
//   fashion FOLDER
//
// Every random number comes from Tenon, so the demos in other languages end with the same bits.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <tenon.h>

#include "check.h"
#include "dataset.h"
#include "mlp.h"
#include "progress.h"

enum { kBatch = 128, kEpochs = 5 };

// One program for the whole step. It takes a batch's row numbers, updates the network and gives
// the loss.
static tn_program compile_step(tn_scope s, const Mlp* network, Dataset data) {
  tn_optimizer adamw = mlp_optimizer(s, network);
  tn_tensor rows = tn_placeholder(s, TN_I64, (int64_t[]){kBatch}, 1);
  tn_tensor loss = mlp_loss(s, network, data, rows);
  tn_updates updates = tn_updates_new(s);
  check(tn_minimize(adamw, loss, updates));
  return tn_compile(s, &rows, 1, &loss, 1, updates);
}

// The few images that do not fill a last batch wait for another epoch.
static void train_epoch(tn_device device, tn_program step, int64_t count, int epoch) {
  int64_t* order = shuffled_rows(device, count, epoch);
  Progress progress = progress_start(epoch, kEpochs, count / kBatch * kBatch);
  for (int64_t first = 0; first + kBatch <= count; first += kBatch) {
    tn_scope s = tn_scope_open(device);
    progress_add(&progress, kBatch, run_on_rows(s, step, order + first, kBatch));
    tn_release(s);
  }
  free(order);
}

int main(int argc, char** argv) {
  if (argc != 2) {
    fprintf(stderr, "usage: %s FOLDER, which holds Fashion-MNIST's four files\n", argv[0]);
    return 2;
  }
  tn_device cpu = tn_device_open("cpu");
  Dataset training = dataset_load(cpu, argv[1], "train", kBatch);
  Dataset test = dataset_load(cpu, argv[1], "t10k", kBatch);

  Mlp network = mlp_initialise(cpu);
  tn_program step = compile_step(cpu, &network, training);
  check(step);
  for (int epoch = 1; epoch <= kEpochs; ++epoch) train_epoch(cpu, step, training.count, epoch);

  printf("weights checksum: %08" PRIx32 "\n", mlp_checksum(&network));
  printf("test accuracy: %.1f%%\n", mlp_accuracy(cpu, &network, test));
  tn_release(cpu);
  return 0;
}
