// The demo, with each batch shared among the ranks of an MPI job.
//
//   mpirun -n RANKS distributed FOLDER CHECKPOINT
//
// team_mpi.c has the calls to libtenon-mpi. A run that finds a checkpoint carries on from it.

#include <inttypes.h>
#include <tenon_mpi.h>

#include "check.h"
#include "checkpoint.h"
#include "mlp.h"
#include "progress.h"
#include "team.h"

enum { kBatch = 128, kEpochs = 5 };

// The program takes the whole batch's row numbers, and gives the whole batch's loss.
static tn_program compile_step(tn_scope s, const Mlp* network, tn_optimizer adamw, Dataset data) {
  tn_tensor rows = tn_placeholder(s, TN_I64, (int64_t[]){kBatch}, 1);
  tn_tensor own_loss = mlp_loss(s, network, data, team_share(s, rows));
  tn_updates updates = tn_updates_new(s);
  tn_tensor loss = team_minimize(s, adamw, own_loss, network->parameters, kParameters, updates);
  return tn_compile(s, &rows, 1, &loss, 1, updates);
}

// Every rank shuffles alike, since they all use the same key.
static void train_epoch(tn_device device, tn_program step, int64_t count, int epoch) {
  int64_t* order = shuffled_rows(device, count, epoch);
  Progress progress = progress_start(epoch, kEpochs, count / kBatch * kBatch);
  for (int64_t first = 0; first + kBatch <= count; first += kBatch) {
    tn_scope s = tn_scope_open(device);
    const double loss = run_on_rows(s, step, order + first, kBatch);
    if (team_leads()) progress_add(&progress, kBatch, loss);
    tn_release(s);
  }
  free(order);
}

static Checkpoint checkpoint_of(tn_scope s, const Mlp* network, tn_optimizer adamw,
                                const char* path) {
  const Checkpoint checkpoint = {path, tn_store_new(s),
                                 tn_variable(s, tn_zeros(s, NULL, 0, TN_I32), 0)};
  check(tn_store_put(checkpoint.state, "epochs_done", checkpoint.epochs_done));
  for (int i = 0; i < kParameters; ++i) {
    char name[32];
    snprintf(name, sizeof name, "layer%d.%s", i / 2, i % 2 == 0 ? "weight" : "bias");
    check(tn_store_put(checkpoint.state, name, network->parameters[i]));
  }
  check(tn_store_merge(checkpoint.state, tn_optimizer_state(s, adamw), "optimizer."));
  return checkpoint;
}

static void report_checksum(tn_scope s, const Mlp* network) {
  const uint32_t checksum = mlp_checksum(network);
  tn_tensor own = tn_from_host(s, TN_U32, (int64_t[]){1}, 1, &checksum, sizeof checksum);
  tn_tensor matches = tn_sum_all(s, tn_eq(s, tn_mpi_all_gather(s, own, 0), own));
  int32_t same = 0;
  check(tn_to_host(matches, TN_I32, &same, sizeof same));
  if (!team_leads()) return;
  printf("weights checksum: %08" PRIx32 ", on %d of %d ranks\n", checksum, (int)same,
         (int)tn_mpi_size());
}

int main(int argc, char** argv) {
  if (argc != 3) return fprintf(stderr, "usage: %s FOLDER CHECKPOINT\n", argv[0]), 2;
  team_join();
  tn_device cpu = tn_device_open("cpu");
  Dataset training = dataset_load(cpu, argv[1], "train", kBatch);
  Dataset test = dataset_load(cpu, argv[1], "t10k", kBatch);

  Mlp network = mlp_initialise(cpu);
  tn_optimizer adamw = mlp_optimizer(cpu, &network);
  tn_program step = compile_step(cpu, &network, adamw, training);
  check(step);
  const Checkpoint checkpoint = checkpoint_of(cpu, &network, adamw, argv[2]);
  for (int epoch = checkpoint_resume(cpu, checkpoint) + 1; epoch <= kEpochs; ++epoch) {
    train_epoch(cpu, step, training.count, epoch);
    checkpoint_save(cpu, checkpoint, epoch);
  }

  report_checksum(cpu, &network);
  if (team_leads()) printf("test accuracy: %.1f%%\n", mlp_accuracy(cpu, &network, test));
  team_leave();
  tn_release(cpu);
  return 0;
}
