// Saving a run after each epoch, and carrying on from there. Only the team's leader touches the
// file.
#ifndef CHECKPOINT_H
#define CHECKPOINT_H

#include <tenon.h>

typedef struct {
  const char* path;
  tn_store state;
  tn_tensor epochs_done;  // One of its variables.
} Checkpoint;

// Returns how many epochs are done. A new checkpoint is written at once, so that a path that cannot
// be written costs no training.
int checkpoint_resume(tn_scope s, Checkpoint checkpoint);
void checkpoint_save(tn_scope s, Checkpoint checkpoint, int epochs_done);

#endif
