// Reads an image, and prepares it for a network as timm does.
#ifndef IMAGE_H
#define IMAGE_H

#include <tenon.h>

// Each value is the filter's radius.
typedef enum { kBilinear = 1, kBicubic = 2 } Filter;

typedef struct {
  int side;     // Of the square that the network takes.
  double kept;  // How much of the image's shorter side that square shows.
  Filter filter;
  float means[3];  // Of each colour in the training images, on a scale of 0 to 1.
  float deviations[3];
} Preparation;

// A JPEG's or PNG's bytes, as [1, 3, height, width]. If it cannot, it says why and exits.
tn_tensor image_read(tn_scope s, const char* path);
// The middle square, as f32[1, 3, side, side].
tn_tensor image_prepare(tn_scope s, tn_tensor image, const Preparation* how);

#endif
