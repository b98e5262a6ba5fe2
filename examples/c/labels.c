#include "labels.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { kMostBytes = 16 << 20 };

static void fail(const char* path, const char* cause) {
  fprintf(stderr, "error: %s: %s\n", path, cause);
  exit(1);
}

static cJSON* read_json(const char* path) {
  static char text[kMostBytes];
  FILE* file = fopen(path, "rb");
  if (!file) fail(path, strerror(errno));
  const size_t length = fread(text, 1, sizeof text, file);
  if (ferror(file)) fail(path, strerror(errno));
  if (!feof(file)) fail(path, "the file is too long for a list of labels");
  fclose(file);
  cJSON* json = cJSON_ParseWithLength(text, length);
  if (!json) fail(path, "not JSON");
  return json;
}

cJSON* labels_read(const char* path, int64_t count) {
  cJSON* config = read_json(path);
  cJSON* labels = cJSON_DetachItemFromObject(config, "id2label");
  cJSON_Delete(config);
  int fits = cJSON_GetArraySize(labels) == count;
  for (int64_t i = 0; fits && i < count; ++i) fits = labels_name(labels, i) != NULL;
  if (fits) return labels;
  fprintf(stderr, "error: %s: id2label must name the model's %" PRId64 " classes\n", path, count);
  exit(1);
}

const char* labels_name(const cJSON* labels, int64_t index) {
  char key[32];
  snprintf(key, sizeof key, "%" PRId64, index);
  return cJSON_GetStringValue(cJSON_GetObjectItem(labels, key));
}
