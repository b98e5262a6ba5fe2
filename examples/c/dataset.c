#include "dataset.h"

#include <stdio.h>
#include <stdlib.h>

#include "idx.h"

Dataset dataset_load(tn_scope s, const char* folder, const char* part, int fewest) {
  char images_file[64], labels_file[64];
  snprintf(images_file, sizeof images_file, "%s-images-idx3-ubyte", part);
  snprintf(labels_file, sizeof labels_file, "%s-labels-idx1-ubyte", part);
  Idx images = idx_read(folder, images_file, kPixels);
  Idx labels = idx_read(folder, labels_file, 1);
  if (images.count != labels.count || images.count < fewest) {
    fprintf(stderr, "error: %s and %s must hold the same number of items, at least %d\n",
            images_file, labels_file, fewest);
    exit(1);
  }
  const int64_t count = images.count, shape[] = {count, kPixels};
  const Dataset dataset = {count, tn_from_host(s, TN_U8, shape, 2, images.bytes, count * kPixels),
                           tn_from_host(s, TN_U8, shape, 1, labels.bytes, count)};
  free(images.bytes);
  free(labels.bytes);
  return dataset;
}
