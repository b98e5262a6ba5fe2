// The names of a model's classes: timm's "label_names" and "label_descriptions", or Transformers'
// "id2label".
#ifndef LABELS_H
#define LABELS_H

#include <stdint.h>

#include "config.h"

int labels_are_in(const Config* config);
// Unless the file names exactly `count` classes, says so on standard error and exits.
void labels_check(const Config* config, int64_t count);
const char* labels_name(const Config* config, int64_t index);

#endif
