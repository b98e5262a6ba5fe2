// A JSON file of a model's settings.
// On an error, each function names the file and the setting on standard error, and exits.
#ifndef SETTINGS_H
#define SETTINGS_H

#include <cJSON.h>

enum { kLongestPath = 4096 };

typedef struct {
  char path[kLongestPath];
  cJSON* json;  // For the caller to cJSON_Delete. Null sets nothing.
} Config;

Config config_read(const char* path);
// Null if the object has no such member, or if that is null.
const cJSON* config_member(const cJSON* object, const char* name);
void config_fail(const char* path, const char* cause);
// Says that the example cannot run a model with this setting.
void config_refuse(const Config* config, const cJSON* setting);

#endif
