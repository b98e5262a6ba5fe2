// Fashion-MNIST's images and labels, as tensors of bytes.
#ifndef DATASET_H
#define DATASET_H

#include <tenon.h>

enum { kSide = 28, kPixels = kSide * kSide };

typedef struct {
  int64_t count;
  tn_tensor images;  // [count, kPixels]
  tn_tensor labels;  // [count]
} Dataset;

// Reads the part "train" or "t10k", of `fewest` images or more. If it cannot, it says why and
// exits.
Dataset dataset_load(tn_scope s, const char* folder, const char* part, int fewest);

#endif
