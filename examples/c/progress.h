// A progress bar for one epoch. Off a terminal, only its final state is printed, as a plain line.
#ifndef PROGRESS_H
#define PROGRESS_H

#include <stdint.h>

typedef struct {
  int epoch, epochs;
  int64_t images_done, images;
  double loss_sum;
  double started, drawn;  // In seconds.
} Progress;

Progress progress_start(int epoch, int epochs, int64_t images);
// Counts a batch with this mean loss. The epoch's last batch ends the line.
void progress_add(Progress* progress, int64_t images, double loss);

#endif
