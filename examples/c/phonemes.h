// Text as phonemes, from espeak-ng, in the form that Piper's voices were trained on.
#ifndef PHONEMES_H
#define PHONEMES_H

// A line of decomposed IPA for each sentence, with the punctuation that ends its clauses. The
// caller frees it. On an error this names the cause on standard error, and exits.
char* phonemes_of(const char* text, const char* language);

#endif
