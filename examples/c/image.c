#include "image.h"

#include <errno.h>
#include <math.h>
#include <stb_image.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "check.h"

tn_tensor image_read(tn_scope s, const char* path) {
  int width = 0, height = 0;
  errno = 0;
  stbi_uc* pixels = stbi_load(path, &width, &height, NULL, 3);
  if (!pixels) {
    fprintf(stderr, "error: %s: cannot be read as a JPEG or PNG: %s\n", path,
            errno ? strerror(errno) : stbi_failure_reason());
    exit(1);
  }
  const int64_t shape[] = {1, height, width, 3};
  tn_tensor image = tn_from_host(s, TN_U8, shape, 4, pixels, (size_t)height * width * 3);
  stbi_image_free(pixels);
  return tn_permute(s, image, (int64_t[]){0, 3, 1, 2}, 4);
}

// The weight of a pixel at a distance. The cubic is Keys's.
static double filter_at(Filter filter, double distance) {
  const double d = fabs(distance);
  if (d >= filter) return 0;
  if (filter == kBilinear) return 1 - d;
  return d < 1 ? (1.5 * d - 2.5) * d * d + 1 : ((-0.5 * d + 2.5) * d - 4) * d + 2;
}

// The matrix [side, length] that takes `length` pixels to `resized`, and keeps those in the middle.
// Shrinking widens the filter, or it would skip pixels and turn fine textures into false patterns.
static tn_tensor resampling(tn_scope s, int64_t length, int64_t resized, const Preparation* how) {
  const size_t bytes = sizeof(float) * how->side * length;
  float* weights = malloc(bytes);
  if (!weights) {
    fprintf(stderr, "error: there is not enough memory to resize the image\n");
    exit(1);
  }
  const double step = (double)length / (double)resized, width = fmax(step, 1);
  const double first = nearbyint((double)(resized - how->side) / 2);
  for (int row = 0; row < how->side; ++row) {
    const double centre = (first + row + 0.5) * step - 0.5;
    for (int64_t pixel = 0; pixel < length; ++pixel) {
      weights[row * length + pixel] =
          (float)filter_at(how->filter, ((double)pixel - centre) / width);
    }
  }
  tn_tensor matrix = tn_from_host(s, TN_F32, (int64_t[]){how->side, length}, 2, weights, bytes);
  free(weights);
  return tn_div(s, matrix, tn_sum(s, matrix, (int64_t[]){1}, 1, /*keepdims=*/1));
}

// The cubic overshoots at an edge.
static tn_tensor within_range(tn_scope s, tn_tensor x) {
  return tn_clamp(s, x, tn_scalar(s, 0), tn_scalar(s, 1));
}

tn_tensor image_prepare(tn_scope s, tn_tensor image, const Preparation* how) {
  int64_t shape[4];
  check(tn_shape(image, shape, 4));
  const int64_t height = shape[2], width = shape[3], shorter = height < width ? height : width;
  const int64_t resized = (int64_t)(how->side / how->kept);
  tn_tensor across = resampling(s, width, width * resized / shorter, how);
  tn_tensor down = resampling(s, height, height * resized / shorter, how);

  tn_tensor x = tn_div(s, tn_cast(s, image, TN_F32), tn_scalar(s, 255));
  x = within_range(s, tn_linear(s, x, across, 0));
  x = within_range(s, tn_matmul(s, down, x));
  const int64_t colours[] = {3, 1, 1};
  x = tn_sub(s, x, tn_from_host(s, TN_F32, colours, 3, how->means, sizeof how->means));
  return tn_div(s, x, tn_from_host(s, TN_F32, colours, 3, how->deviations, sizeof how->deviations));
}
