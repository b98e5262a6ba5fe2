#define _POSIX_C_SOURCE 200112L

#include "progress.h"

#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum { kWidth = 30, kDrawsPerSecond = 20 };

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

Progress progress_start(int epoch, int epochs, int64_t images) {
  return (Progress){.epoch = epoch, .epochs = epochs, .images = images, .started = now()};
}

void progress_add(Progress* progress, int64_t images, double loss) {
  progress->images_done += images;
  progress->loss_sum += loss * (double)images;
  const int finished = progress->images_done == progress->images;
  const double time = now();
  if (!finished && time - progress->drawn < 1.0 / kDrawsPerSecond) return;
  progress->drawn = time;
  const int on_terminal = isatty(STDOUT_FILENO);
  if (!finished && !on_terminal) return;

  printf("%sepoch %d/%d [", on_terminal ? "\r" : "", progress->epoch, progress->epochs);
  const int64_t filled = kWidth * progress->images_done / progress->images;
  for (int i = 0; i < kWidth; ++i) putchar(i < filled ? '#' : '.');
  const double done = (double)progress->images_done;
  printf("] loss %.4f %7.0f images/s%s", progress->loss_sum / done,
         done / (time - progress->started), finished ? "\n" : "");
  fflush(stdout);
}
