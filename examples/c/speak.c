// Speaks a text into a WAV file with a Piper voice, and prints each sentence's phonemes.
#include <sndfile.h>
#include <string.h>

#include "check.h"
#include "phonemes.h"
#include "voice.h"

enum { kMostInputs = 4 };
static const double kPauseSeconds = 0.2;

static void fail(const char* subject, const char* cause) {
  fprintf(stderr, "error: %s: %s\n", subject, cause);
  exit(1);
}

// What the model's input of that position is given. Only a model of several speakers has "sid".
static tn_tensor input_for(tn_scope s, tn_program model, int64_t position, const Voice* voice,
                           Ids phonemes, int64_t speaker) {
  char name[64];
  tn_text_copy(tn_program_input_name(s, model, position), name, sizeof name);
  const int64_t length = (int64_t)phonemes.count;
  if (strcmp(name, "input") == 0) {
    return tn_from_host(s, TN_I64, (int64_t[]){1, length}, 2, phonemes.ids, length * sizeof length);
  }
  if (strcmp(name, "input_lengths") == 0) {
    return tn_from_host(s, TN_I64, (int64_t[]){1}, 1, &length, sizeof length);
  }
  if (strcmp(name, "scales") == 0) {
    return tn_from_host(s, TN_F32, (int64_t[]){3}, 1, voice->scales, sizeof voice->scales);
  }
  if (strcmp(name, "sid") != 0) fail(name, "the model has this input, which no Piper voice has");
  return tn_from_host(s, TN_I64, (int64_t[]){1}, 1, &speaker, sizeof speaker);
}

// The samples of one sentence, scaled to the full range unless they are nearly silent.
static tn_tensor synthesize(tn_scope s, tn_program model, const Voice* voice, const char* sentence,
                            int64_t speaker) {
  const int64_t count = tn_program_input_count(model);
  if (count > kMostInputs) fail("the model", "it has more inputs than a Piper voice");
  const Ids phonemes = voice_ids(voice, sentence);
  tn_tensor inputs[kMostInputs] = {0}, audio = 0;
  for (int64_t i = 0; i < count; ++i) inputs[i] = input_for(s, model, i, voice, phonemes, speaker);
  free(phonemes.ids);
  check(tn_run(s, model, inputs, count, &audio, 1));
  tn_tensor peak = tn_maximum(s, tn_amax_all(s, tn_abs(s, audio)), tn_scalar(s, 0.01));
  return tn_reshape(s, tn_div(s, audio, peak), (int64_t[]){-1}, 1);
}

static void append_samples(SNDFILE* file, const char* path, tn_tensor audio) {
  int64_t count = 0;
  check(tn_shape(audio, &count, 1));
  float* samples = malloc(count * sizeof *samples);
  if (!samples) fail(path, "there is no memory for the samples");
  check(tn_to_host(audio, TN_F32, samples, count * sizeof *samples));
  if (sf_write_float(file, samples, count) != count) fail(path, sf_strerror(file));
  free(samples);
}

int main(int argc, char** argv) {
  if (argc != 4 && argc != 5) {
    fprintf(stderr, "usage: speak VOICE.onnx TEXT OUTPUT.wav [SPEAKER]\n");
    return 2;
  }
  const char* path = argv[3];
  const Voice voice = voice_read(argv[1]);
  const int64_t speaker = voice_speaker(&voice, argc == 5 ? argv[4] : NULL);
  char* sentences = phonemes_of(argv[2], voice.language);
  if (!*sentences) fail("the text", "it has nothing to say");

  tn_device cpu = tn_device_open("cpu");
  tn_program model = tn_program_load(cpu, argv[1]);
  check(model);

  SF_INFO format = {
      .samplerate = voice.sample_rate, .channels = 1, .format = SF_FORMAT_WAV | SF_FORMAT_PCM_16};
  SNDFILE* file = NULL;
  const int64_t pause = (int64_t)(kPauseSeconds * voice.sample_rate);
  for (char* sentence = strtok(sentences, "\n"); sentence; sentence = strtok(NULL, "\n")) {
    puts(sentence);
    tn_scope s = tn_scope_open(cpu);
    tn_tensor audio = synthesize(s, model, &voice, sentence, speaker);
    // It is opened late, so that a model that cannot run leaves an earlier file as it was.
    if (!file && !(file = sf_open(path, SFM_WRITE, &format))) fail(path, sf_strerror(NULL));
    append_samples(file, path, audio);
    append_samples(file, path, tn_zeros(s, &pause, 1, TN_F32));
    tn_release(s);
  }
  const int closing = sf_close(file);
  if (closing != 0) fail(path, sf_error_number(closing));
  printf("wrote %s\n", path);

  free(sentences);
  cJSON_Delete(voice.config.json);
  tn_release(cpu);
}
