#include "settings.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { kMostBytes = 16 << 20 };

void config_fail(const char* path, const char* cause) {
  fprintf(stderr, "error: %s: %s\n", path, cause);
  exit(1);
}

void config_refuse(const Config* config, const cJSON* setting) {
  fprintf(stderr, "error: %s: %s is %.200s, which this example cannot run\n", config->path,
          setting->string, cJSON_PrintUnformatted(setting));
  exit(1);
}

Config config_read(const char* path) {
  static char text[kMostBytes];
  FILE* file = fopen(path, "rb");
  if (!file) config_fail(path, strerror(errno));
  const size_t length = fread(text, 1, sizeof text, file);
  if (ferror(file)) config_fail(path, strerror(errno));
  if (!feof(file)) config_fail(path, "the file is too long for a model's settings");
  fclose(file);
  Config config = {.json = cJSON_ParseWithLength(text, length)};
  if (!config.json) config_fail(path, "not JSON");
  snprintf(config.path, sizeof config.path, "%s", path);
  return config;
}

const cJSON* config_member(const cJSON* object, const char* name) {
  const cJSON* value = cJSON_GetObjectItemCaseSensitive(object, name);
  return cJSON_IsNull(value) ? NULL : value;
}
