// What timm's config.json says of a ResNet: how its images are prepared, and its classes' names.
// On an error, each function names the file and the setting on standard error, and exits.
#ifndef CONFIG_H
#define CONFIG_H

#include "image.h"
#include "settings.h"

// The config.json of a model, if the model is a folder that has one.
Config config_of_model(const char* model);

// A setting at the top or in "pretrained_cfg". Null if it is not set.
const cJSON* config_get(const Config* config, const char* name);

// Refuses a network that is not a plain ResNet-18 or ResNet-34.
void config_check_network(const Config* config);
// What is not set has timm's default.
Preparation config_preparation(const Config* config);

#endif
