// Ends the program if a call to Tenon failed.
#ifndef CHECK_H
#define CHECK_H

#include <stdio.h>
#include <stdlib.h>
#include <tenon.h>

// A failure travels on through later calls, so only the end of each chain needs a check.
static inline void check(tn_handle outcome) {
  if (tn_error_code(outcome) == TN_OK) return;
  fprintf(stderr, "error: %s\n", tn_error_message(outcome));
  exit(1);
}

#endif
