#include "labels.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

// A list, or a map from each class's number. Early versions of timm called it "labels".
static const cJSON* names_in(const Config* config) {
  const cJSON* names = config_get(config, "label_names");
  if (!names) names = config_get(config, "labels");
  return names ? names : config_get(config, "id2label");
}

int labels_are_in(const Config* config) { return names_in(config) != NULL; }

void labels_check(const Config* config, int64_t count) {
  const cJSON* names = names_in(config);
  int fits = cJSON_GetArraySize(names) == count;
  for (int64_t i = 0; fits && i < count; ++i) fits = labels_name(config, i) != NULL;
  if (fits) return;
  fprintf(stderr, "error: %s: %s must name the model's %" PRId64 " classes\n", config->path,
          names ? names->string : "label_names or id2label", count);
  exit(1);
}

const char* labels_name(const Config* config, int64_t index) {
  char key[32];
  snprintf(key, sizeof key, "%" PRId64, index);
  const cJSON* names = names_in(config);
  const char* name =
      cJSON_GetStringValue(cJSON_IsArray(names) ? cJSON_GetArrayItem(names, (int)index)
                                                : cJSON_GetObjectItem(names, key));
  const cJSON* descriptions = config_get(config, "label_descriptions");
  const char* description =
      cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(descriptions, name));
  return description ? description : name;
}
