#include "checkpoint.h"

#include <unistd.h>

#include "check.h"
#include "team.h"

int checkpoint_resume(tn_scope s, Checkpoint checkpoint) {
  const int resumes = team_leads() && access(checkpoint.path, F_OK) == 0;
  if (resumes) {
    check(tn_store_restore(checkpoint.state, tn_store_load(s, checkpoint.path)));
  } else {
    checkpoint_save(s, checkpoint, 0);
  }
  team_follow_leader(checkpoint.state);
  int32_t done = 0;
  check(tn_to_host(checkpoint.epochs_done, TN_I32, &done, sizeof done));
  if (resumes) printf("resuming from %s after epoch %d\n", checkpoint.path, (int)done);
  return done;
}

void checkpoint_save(tn_scope s, Checkpoint checkpoint, int epochs_done) {
  check(tn_assign(checkpoint.epochs_done, tn_scalar_int(s, epochs_done)));
  if (team_leads()) check(tn_store_save(checkpoint.state, checkpoint.path));
}
