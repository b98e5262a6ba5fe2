#define _POSIX_C_SOURCE 200809L  // For open_memstream.

#include "phonemes.h"

#include <espeak-ng/speak_lib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

static void fail(const char* cause, const char* detail) {
  fprintf(stderr, "error: %s%s\n", cause, detail);
  exit(1);
}

// Steps back over one letter of valid UTF-8, and returns it.
static utf8proc_int32_t letter_before(const char** end) {
  do --*end;
  while ((**end & 0xC0) == 0x80);
  utf8proc_int32_t letter = 0;
  utf8proc_iterate((const utf8proc_uint8_t*)*end, -1, &letter);
  return letter;
}

// The mark that a voice has for a letter that ends a clause, in any script. 0 for other letters.
static char mark_for(utf8proc_int32_t letter) {
  switch (letter) {
    case '.':
    case 0x0964:
    case 0x2026:
    case 0x3002:
      return '.';
    case '?':
    case 0x061F:
    case 0xFF1F:
      return '?';
    case '!':
    case 0xFF01:
      return '!';
    case ',':
    case 0x060C:
    case 0x3001:
    case 0xFF0C:
      return ',';
    case ':':
    case 0xFF1A:
      return ':';
    case ';':
    case 0x061B:
    case 0x2013:
    case 0x2014:
    case 0xFF1B:
      return ';';
    default:
      return 0;
  }
}

// espeak-ng drops punctuation, so the mark is sought in the text after the clause's last word.
static char final_mark(const char* start, const char* end) {
  while (end > start) {
    const utf8proc_int32_t letter = letter_before(&end);
    if (mark_for(letter)) return mark_for(letter);
    const utf8proc_category_t kind = utf8proc_category(letter);
    if (kind >= UTF8PROC_CATEGORY_LU && kind <= UTF8PROC_CATEGORY_NO) break;
  }
  return 0;
}

// A change of language is noted in brackets, as in "(en)", and is no sound.
static void write_sounds(const char* phonemes, FILE* out) {
  for (int is_note = 0; *phonemes; ++phonemes) {
    if (*phonemes == '(') is_note = 1;
    if (!is_note) fputc(*phonemes, out);
    if (*phonemes == ')') is_note = 0;
  }
}

static void write_sentences(const char* text, FILE* out) {
  const char* between = "";
  for (const void* rest = text; rest;) {
    const char* phonemes = espeak_TextToPhonemes(&rest, espeakCHARS_UTF8, espeakPHONEMES_IPA);
    if (!phonemes) fail("espeak-ng could not read the text", "");
    const char* end = rest ? rest : text + strlen(text);
    // To find where a clause ends, espeak-ng reads one letter of the next.
    if (rest && end > text) letter_before(&end);
    const char mark = final_mark(text, end);
    const char* blank_line = strstr(text, "\n\n");
    const int ends_sentence = mark ? strchr(".?!", mark) != NULL : blank_line && blank_line < end;
    text = end;
    phonemes += strspn(phonemes, " ");
    if (!*phonemes) continue;
    fputs(between, out);
    write_sounds(phonemes, out);
    if (mark) fputc(mark, out);
    between = ends_sentence ? "\n" : " ";
  }
}

char* phonemes_of(const char* text, const char* language) {
  utf8proc_uint8_t* composed = utf8proc_NFC((const utf8proc_uint8_t*)text);
  if (!composed) fail("the text is not UTF-8", "");
  if (espeak_Initialize(AUDIO_OUTPUT_SYNCHRONOUS, 0, NULL, espeakINITIALIZE_DONT_EXIT) <= 0) {
    fail("espeak-ng could not start", "");
  }
  if (espeak_SetVoiceByName(language) != EE_OK) fail("espeak-ng has no voice named ", language);

  char* lines = NULL;
  size_t length = 0;
  FILE* out = open_memstream(&lines, &length);
  if (!out) fail("there is no memory for the phonemes", "");
  write_sentences((const char*)composed, out);
  char* decomposed = fclose(out) == 0 ? (char*)utf8proc_NFD((utf8proc_uint8_t*)lines) : NULL;
  if (!decomposed) fail("espeak-ng's phonemes could not be decomposed", "");
  free(lines);
  free(composed);
  return decomposed;
}
