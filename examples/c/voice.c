#include "voice.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

static const char kStart[] = "^", kPadding[] = "_", kEnd[] = "$";

static const cJSON* required(const Config* config, const cJSON* object, const char* name) {
  const cJSON* setting = config_member(object, name);
  if (setting) return setting;
  fprintf(stderr, "error: %s: %s is not set\n", config->path, name);
  exit(1);
}

static int is_whole(const cJSON* number, double least, double most) {
  const double value = cJSON_GetNumberValue(number);
  return value >= least && value <= most && value == floor(value);
}

static cJSON_bool is_id(const cJSON* number) { return is_whole(number, 0, INT32_MAX); }

// Refuses a setting unless it maps each name to a list of such items.
static void check_map(const Config* config, const cJSON* map, cJSON_bool (*is_item)(const cJSON*)) {
  if (map && !cJSON_IsObject(map)) config_refuse(config, map);
  for (const cJSON* list = map ? map->child : NULL; list; list = list->next) {
    if (!cJSON_IsArray(list)) config_refuse(config, map);
    for (const cJSON* item = list->child; item; item = item->next) {
      if (!is_item(item)) config_refuse(config, map);
    }
  }
}

static float scale(const Config* config, const char* name, float otherwise) {
  const cJSON* setting = config_member(config_member(config->json, "inference"), name);
  if (!setting) return otherwise;
  const double value = cJSON_GetNumberValue(setting);
  if (!(value >= 0 && value <= 100)) config_refuse(config, setting);
  return (float)value;
}

Voice voice_read(const char* model) {
  char path[kLongestPath];
  if (snprintf(path, sizeof path, "%s.json", model) >= kLongestPath) {
    config_fail(model, "the path is too long");
  }
  Voice voice = {.config = config_read(path)};
  const Config* config = &voice.config;

  const cJSON* type = config_member(config->json, "phoneme_type");
  if (type && (!cJSON_IsString(type) || strcmp(type->valuestring, "espeak") != 0)) {
    config_refuse(config, type);
  }
  const cJSON* language = required(config, required(config, config->json, "espeak"), "voice");
  voice.language = cJSON_GetStringValue(language);
  if (!voice.language) config_refuse(config, language);
  // Piper adds vowel marks to Arabic first, with another model.
  if (voice.language && strcmp(voice.language, "ar") == 0) config_refuse(config, language);
  // These would be phonemes of several letters.
  const cJSON* clusters = config_member(config->json, "vowel_clusters");
  if (cJSON_GetArraySize(clusters) > 0) config_refuse(config, clusters);

  const cJSON* rate = required(config, required(config, config->json, "audio"), "sample_rate");
  if (!is_whole(rate, 1000, 384000)) config_refuse(config, rate);
  voice.sample_rate = rate->valueint;
  voice.scales[0] = scale(config, "noise_scale", 0.667F);
  voice.scales[1] = scale(config, "length_scale", 1);
  voice.scales[2] = scale(config, "noise_w", 0.8F);

  check_map(config, config_member(config->json, "phoneme_map"), cJSON_IsString);
  const cJSON* ids = required(config, config->json, "phoneme_id_map");
  check_map(config, ids, is_id);
  required(config, ids, kStart);
  required(config, ids, kPadding);
  required(config, ids, kEnd);
  return voice;
}

int64_t voice_speaker(const Voice* voice, const char* speaker) {
  if (!speaker) return 0;
  const Config* config = &voice->config;
  const cJSON* count = required(config, config->json, "num_speakers");
  if (!is_whole(count, 1, INT32_MAX)) config_refuse(config, count);
  const cJSON* named = config_member(config_member(config->json, "speaker_id_map"), speaker);
  if (named && !is_whole(named, 0, count->valueint - 1)) config_refuse(config, named);
  if (named) return named->valueint;
  char* end = NULL;
  const long number = strtol(speaker, &end, 10);
  if (*speaker && !*end && number >= 0 && number < count->valueint) return number;
  fprintf(stderr, "error: %s: the speaker %s is neither in speaker_id_map nor a number below %d\n",
          config->path, speaker, count->valueint);
  exit(1);
}

// Returns 0 if the voice lacks the phoneme.
static int append_ids(const Voice* voice, const char* phoneme, Ids* list) {
  const cJSON* ids = config_member(config_member(voice->config.json, "phoneme_id_map"), phoneme);
  for (const cJSON* id = ids ? ids->child : NULL; id; id = id->next) {
    int64_t* longer = realloc(list->ids, (list->count + 1) * sizeof *longer);
    if (!longer) {
      perror("error");
      exit(1);
    }
    list->ids = longer;
    list->ids[list->count++] = id->valueint;
  }
  return ids != NULL;
}

static void append_padded(const Voice* voice, const char* phoneme, Ids* list) {
  if (append_ids(voice, phoneme, list)) {
    append_ids(voice, kPadding, list);
  } else {
    fprintf(stderr, "warning: the voice has no phoneme %s, so it is left out\n", phoneme);
  }
}

Ids voice_ids(const Voice* voice, const char* phonemes) {
  const cJSON* replacements = config_member(voice->config.json, "phoneme_map");
  Ids list = {NULL, 0};
  append_padded(voice, kStart, &list);
  utf8proc_int32_t letter = 0;
  while (*phonemes && utf8proc_iterate((const utf8proc_uint8_t*)phonemes, -1, &letter) > 0) {
    char phoneme[5] = "";
    phonemes += utf8proc_encode_char(letter, (utf8proc_uint8_t*)phoneme);
    const cJSON* others = config_member(replacements, phoneme);
    if (!others) append_padded(voice, phoneme, &list);
    for (const cJSON* other = others ? others->child : NULL; other; other = other->next) {
      append_padded(voice, other->valuestring, &list);
    }
  }
  append_ids(voice, kEnd, &list);
  return list;
}
