// What a Piper voice's JSON file says: its language, its scales, and the numbers of its phonemes.
// On an error, each function names the file and the setting on standard error, and exits.
#ifndef VOICE_H
#define VOICE_H

#include <stddef.h>
#include <stdint.h>

#include "settings.h"

typedef struct {
  Config config;         // For the caller to cJSON_Delete its `json`.
  const char* language;  // As espeak-ng names it.
  int sample_rate;
  float scales[3];  // Of the noise, of the lengths, and of the lengths' noise.
} Voice;

// Reads the file beside a model, whose name is the model's with ".json" added.
Voice voice_read(const char* model);

// The number of a speaker who is given by name or by number. Null means the first.
int64_t voice_speaker(const Voice* voice, const char* speaker);

typedef struct {
  int64_t* ids;  // For the caller to free.
  size_t count;
} Ids;

// What the model takes for a sentence's phonemes. Those that the voice lacks get a warning.
Ids voice_ids(const Voice* voice, const char* phonemes);

#endif
