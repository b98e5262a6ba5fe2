// The names of a model's classes, from the "id2label" of a config.json.
#ifndef LABELS_H
#define LABELS_H

#include <cJSON.h>
#include <stdint.h>

// Reads a file that names exactly `count` classes, for the caller to cJSON_Delete. If it cannot, it
// says why on standard error, naming the file, and exits.
cJSON* labels_read(const char* path, int64_t count);
const char* labels_name(const cJSON* labels, int64_t index);

#endif
