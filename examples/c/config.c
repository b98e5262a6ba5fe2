#include "config.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum { kLargestSide = 4096 };

Config config_of_model(const char* model) {
  Config config = {.json = NULL};
  snprintf(config.path, sizeof config.path, "%s/config.json", model);
  FILE* file = fopen(config.path, "rb");
  if (!file && (errno == ENOENT || errno == ENOTDIR)) return config;
  if (file) fclose(file);
  return config_read(config.path);
}

const cJSON* config_get(const Config* config, const char* name) {
  const cJSON* setting = config_member(config->json, name);
  return setting ? setting : config_member(config_member(config->json, "pretrained_cfg"), name);
}

// `words` ends with a null.
static int is_among(const char* word, const char* const* words) {
  while (word && *words && strcmp(word, *words) != 0) ++words;
  return word && *words;
}

static void allow(const Config* config, const cJSON* setting, const char* const* words) {
  if (setting && !is_among(cJSON_GetStringValue(setting), words)) config_refuse(config, setting);
}

void config_check_network(const Config* config) {
  static const char* const kArchitectures[] = {"resnet18", "resnet34", NULL};
  static const char* const kPoolings[] = {"avg", NULL};
  // These show in the weights, or concern only training.
  static const char* const kHarmless[] = {"channels",    "drop_block_rate", "drop_path_rate",
                                          "drop_rate",   "in_chans",        "layers",
                                          "num_classes", "zero_init_last",  NULL};
  allow(config, config_get(config, "architecture"), kArchitectures);
  allow(config, config_get(config, "global_pool"), kPoolings);
  const cJSON* arguments = config_get(config, "model_args");
  for (const cJSON* each = arguments ? arguments->child : NULL; each; each = each->next) {
    if (!each->string) config_refuse(config, arguments);
    const int is_pooling = strcmp(each->string, "global_pool") == 0;
    if (is_pooling) allow(config, each, kPoolings);
    if (!is_pooling && !is_among(each->string, kHarmless)) config_refuse(config, each);
  }
  const cJSON* offset = config_get(config, "label_offset");
  if (offset && cJSON_GetNumberValue(offset) != 0) config_refuse(config, offset);
}

// Returns the setting, and leaves `numbers` as they are if there is none.
static const cJSON* read_three(const Config* config, const char* name, float numbers[3]) {
  const cJSON* setting = config_get(config, name);
  for (int i = 0; setting && i < 3; ++i) {
    const cJSON* number = cJSON_GetArrayItem(setting, i);
    if (cJSON_GetArraySize(setting) != 3 || !cJSON_IsNumber(number)) config_refuse(config, setting);
    numbers[i] = (float)cJSON_GetNumberValue(number);
  }
  return setting;
}

Preparation config_preparation(const Config* config) {
  Preparation how = {224, 0.875, kBicubic, {0.485F, 0.456F, 0.406F}, {0.229F, 0.224F, 0.225F}};
  read_three(config, "mean", how.means);
  const cJSON* setting = read_three(config, "std", how.deviations);
  for (int i = 0; i < 3; ++i) {
    if (!(how.deviations[i] > 0)) config_refuse(config, setting);
  }
  float size[3];
  if ((setting = read_three(config, "input_size", size))) {
    if (size[0] != 3 || size[1] != size[2] || size[1] < 1 || size[1] > kLargestSide) {
      config_refuse(config, setting);
    }
    how.side = (int)size[1];
  }
  if ((setting = config_get(config, "crop_pct"))) {
    how.kept = cJSON_GetNumberValue(setting);
    if (!(how.kept >= 0.01 && how.kept <= 1)) config_refuse(config, setting);
  }
  allow(config, config_get(config, "crop_mode"), (const char*[]){"center", NULL});
  if ((setting = config_get(config, "interpolation"))) {
    allow(config, setting, (const char*[]){"bicubic", "bilinear", NULL});
    how.filter = strcmp(setting->valuestring, "bilinear") == 0 ? kBilinear : kBicubic;
  }
  return how;
}
