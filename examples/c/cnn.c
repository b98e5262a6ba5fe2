// Trains a small residual network on Fashion-MNIST.
//
//   cnn FOLDER CHECKPOINT
//
// The checkpoint is written after each epoch. A run that finds one carries on from it, and ends
// with the same bits as if it had never stopped. Linked with team_mpi.c, it shares each batch among
// the ranks of an MPI job.

#include <math.h>
#include <stdio.h>
#include <tenon.h>

#include "check.h"
#include "checkpoint.h"
#include "dataset.h"
#include "progress.h"
#include "team.h"

enum { kBatch = 64, kEpochs = 3, kClasses = 10 };
enum { kWeightSeed = 1, kShuffleSeed = 2, kDropoutSeed = 3 };
// Each stage is three convolutions. It halves the images' sides, and leaves its kChannels.
enum { kStages = 2, kLayers = 3 * kStages };
static const int64_t kChannels[kStages] = {16, 32};
static const double kPeakRate = 0.01, kDropout = 0.2, kEpsilon = 1e-5;

typedef struct {
  tn_tensor weight;                        // A 3x3 convolution's.
  tn_tensor scale, shift, mean, variance;  // Its batch norm's.
} Layer;

typedef struct {
  Layer layers[kLayers];
  tn_tensor weight, bias;  // From the last stage's features to the classes.
  tn_tensor dropout_key, epochs_done;

  tn_store state;  // All of those by name, and the optimizer's own: what a checkpoint holds.
  tn_tensor trainable[3 * kLayers + 2];
  size_t trainable_count;
} Network;

static tn_tensor key(tn_scope s, int64_t seed, int64_t draw) {
  return tn_random_fold_in(s, tn_random_key(s, seed), tn_scalar_int(s, draw));
}

enum { kUntrained, kTrained };

static tn_tensor add_variable(tn_scope s, Network* network, const char* prefix, const char* name,
                              tn_tensor initial, int trained) {
  char whole_name[64];
  snprintf(whole_name, sizeof whole_name, "%s%s", prefix, name);
  tn_tensor variable = tn_variable(s, initial, trained);
  check(tn_store_put(network->state, whole_name, variable));
  if (trained) network->trainable[network->trainable_count++] = variable;
  return variable;
}

static Network initialise(tn_scope s) {
  Network network = {.state = tn_store_new(s)};
  int64_t channels = 1;
  for (int i = 0; i < kLayers; ++i) {
    const int64_t shape[] = {kChannels[i / 3], channels, 3, 3};
    tn_tensor normal = tn_kaiming_normal(s, key(s, kWeightSeed, i), shape, 4, sqrt(2), 0, TN_F32);
    tn_tensor zeros = tn_zeros(s, shape, 1, TN_F32), ones = tn_ones(s, shape, 1, TN_F32);
    char prefix[32];
    snprintf(prefix, sizeof prefix, "layer%d.", i);
    Layer* layer = &network.layers[i];
    layer->weight = add_variable(s, &network, prefix, "weight", normal, kTrained);
    layer->scale = add_variable(s, &network, prefix, "scale", ones, kTrained);
    layer->shift = add_variable(s, &network, prefix, "shift", zeros, kTrained);
    layer->mean = add_variable(s, &network, prefix, "mean", zeros, kUntrained);
    layer->variance = add_variable(s, &network, prefix, "variance", ones, kUntrained);
    channels = shape[0];
  }
  const int64_t side = kSide >> kStages, shape[] = {kClasses, channels * side * side};
  network.weight = add_variable(s, &network, "", "weight", tn_zeros(s, shape, 2, TN_F32), kTrained);
  network.bias = add_variable(s, &network, "", "bias", tn_zeros(s, shape, 1, TN_F32), kTrained);
  network.dropout_key =
      add_variable(s, &network, "", "dropout_key", tn_random_key(s, kDropoutSeed), kUntrained);
  network.epochs_done =
      add_variable(s, &network, "", "epochs_done", tn_zeros(s, NULL, 0, TN_I32), kUntrained);
  return network;
}

static tn_tensor convolve(tn_scope s, const Layer* layer, tn_tensor x) {
  const int64_t ones[] = {1, 1};  // The stride, the padding and the dilation.
  return tn_conv(s, x, layer->weight, 0, ones, 2, ones, 2, ones, 2, 1);
}

static tn_tensor halve(tn_scope s, tn_tensor x) {
  const int64_t twos[] = {2, 2};
  return tn_max_pool(s, x, twos, 2, twos, 2, (int64_t[]){0, 0}, 2, (int64_t[]){1, 1}, 2, 0);
}

static tn_tensor normalise(tn_scope s, const Layer* layer, tn_tensor x, tn_updates training) {
  if (!training) {
    return tn_batch_norm(s, x, layer->mean, layer->variance, layer->scale, layer->shift, kEpsilon);
  }
  return tn_batch_norm_train(s, x, layer->mean, layer->variance, layer->scale, layer->shift,
                             training, 0.1, kEpsilon);
}

// `training` collects the new running statistics and dropout key. It is 0 for a test.
static tn_tensor logits(tn_scope s, const Network* network, tn_tensor images, tn_updates training) {
  tn_tensor x = tn_div(s, tn_cast(s, images, TN_F32), tn_scalar(s, 255));
  x = tn_reshape(s, x, (int64_t[]){-1, 1, kSide, kSide}, 4);
  for (int stage = 0; stage < kStages; ++stage) {
    const Layer *entry = &network->layers[3 * stage], *first = entry + 1, *second = entry + 2;
    // Pooling first leaves batch norm a quarter of the work.
    x = tn_relu(s, normalise(s, entry, halve(s, convolve(s, entry, x)), training));
    tn_tensor residual = tn_relu(s, normalise(s, first, convolve(s, first, x), training));
    residual = normalise(s, second, convolve(s, second, residual), training);
    x = tn_relu(s, tn_add(s, x, residual));
  }
  x = tn_flatten(s, x, 1, -1);
  if (training) {
    tn_tensor step_key = tn_random_next(s, network->dropout_key, training);
    x = tn_dropout(s, x, team_own_key(s, step_key), kDropout, NULL, 0);
  }
  return tn_linear(s, x, network->weight, network->bias);
}

// One program for the whole step. It takes a batch's row numbers and gives the loss.
static tn_program compile_step(tn_device device, const Network* network, tn_optimizer optimizer,
                               Dataset data) {
  tn_scope s = tn_scope_open(device);
  tn_updates updates = tn_updates_new(s);
  tn_tensor rows = tn_placeholder(s, TN_I64, (int64_t[]){kBatch}, 1);
  tn_tensor own_rows = team_share(s, rows);
  tn_tensor scores = logits(s, network, tn_index_select(s, data.images, own_rows, 0), updates);
  tn_tensor labels = tn_index_select(s, data.labels, own_rows, 0);
  tn_tensor loss = tn_cross_entropy(s, scores, labels, 0, -100, TN_REDUCTION_MEAN, 0);
  loss = team_minimize(s, optimizer, loss, network->trainable, network->trainable_count, updates);
  tn_program step = tn_compile(device, &rows, 1, &loss, 1, updates);
  check(step);
  tn_release(s);
  return step;
}

// Up over the first fifth of the run, then down to nothing.
static double one_cycle(double done) { return kPeakRate * fmin(done / 0.2, (1 - done) / 0.8); }

// The few images that do not fill a last batch wait for another epoch.
static void train_epoch(tn_device device, tn_program step, tn_tensor rate, int64_t count,
                        int epoch) {
  tn_scope outer = tn_scope_open(device);
  const int64_t steps = count / kBatch;
  tn_tensor order = tn_random_permutation(outer, key(outer, kShuffleSeed, epoch), count);
  tn_tensor batches = tn_reshape(outer, tn_narrow(outer, order, 0, 0, steps * kBatch),
                                 (int64_t[]){steps, kBatch}, 2);
  check(tn_eval(&batches, 1));

  Progress progress = progress_start(epoch, kEpochs, steps * kBatch);
  for (int64_t i = 0; i < steps; ++i) {
    tn_scope s = tn_scope_open(outer);
    const double done = (epoch - 1 + ((double)i + 0.5) / (double)steps) / kEpochs;
    check(tn_assign(rate, tn_scalar(s, one_cycle(done))));
    tn_tensor rows = tn_index_select(s, batches, tn_scalar_int(s, i), 0), loss = 0;
    double value = 0;
    check(tn_run(s, step, &rows, 1, &loss, 1));
    check(tn_to_host(loss, TN_F64, &value, sizeof value));
    if (team_leads()) progress_add(&progress, kBatch, value);
    tn_release(s);
  }
  tn_release(outer);
}

static double accuracy(tn_device device, const Network* network, Dataset data) {
  enum { kTogether = 250 };  // All the images' features at once would take 500 MB.
  double total = 0;
  for (int64_t first = 0; first < data.count; first += kTogether) {
    if (!team_takes(first / kTogether)) continue;
    tn_scope s = tn_scope_open(device);
    tn_tensor images = tn_slice_axis(s, data.images, 0, first, first + kTogether, 1);
    tn_tensor labels = tn_slice_axis(s, data.labels, 0, first, first + kTogether, 1);
    tn_tensor guesses = tn_argmax(s, logits(s, network, images, 0), -1, 0);
    double right = 0;
    check(tn_to_host(tn_sum_all(s, tn_eq(s, guesses, labels)), TN_F64, &right, sizeof right));
    total += right;
    tn_release(s);
  }
  check(tn_to_host(team_sum(device, tn_scalar(device, total)), TN_F64, &total, sizeof total));
  return 100 * total / (double)data.count;
}

int main(int argc, char** argv) {
  if (argc != 3) return fprintf(stderr, "usage: %s FOLDER CHECKPOINT\n", argv[0]), 2;
  const char *folder = argv[1], *checkpoint = argv[2];
  team_join();
  tn_device cpu = tn_device_open("cpu");
  Dataset training = dataset_load(cpu, folder, "train", kBatch);
  Dataset test = dataset_load(cpu, folder, "t10k", 1);

  Network network = initialise(cpu);
  tn_tensor rate = tn_variable(cpu, tn_zeros(cpu, NULL, 0, TN_F32), kUntrained);
  tn_optimizer adamw =
      tn_adamw(cpu, network.trainable, network.trainable_count, rate, 0.9, 0.99, 1e-8, 0.1);
  check(tn_store_merge(network.state, tn_optimizer_state(cpu, adamw), "optimizer."));
  tn_program step = compile_step(cpu, &network, adamw, training);

  const Checkpoint saved = {checkpoint, network.state, network.epochs_done};
  for (int epoch = checkpoint_resume(cpu, saved) + 1; epoch <= kEpochs; ++epoch) {
    train_epoch(cpu, step, rate, training.count, epoch);
    checkpoint_save(cpu, saved, epoch);
  }
  team_follow_leader(network.state);  // Each has had batch norm statistics of its own.
  const double percent = accuracy(cpu, &network, test);
  if (team_leads()) printf("test accuracy: %.2f%%\n", percent);
  team_leave();
  tn_release(cpu);
  return 0;
}
