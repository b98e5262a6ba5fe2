// The processes that train one network together. A program is linked with team_alone.c, or with
// team_mpi.c and started by mpirun. Like check, these end the program on failure.
#ifndef TEAM_H
#define TEAM_H

#include <tenon.h>

void team_join(void);
void team_leave(void);
// Whether this is the one process that prints and saves.
int team_leads(void);
// Whether this process does the given one of many pieces of work, which go round the team.
int team_takes(int64_t turn);

// This process's equal share of a batch.
tn_tensor team_share(tn_scope s, tn_tensor batch);
// A key of this process's own, from one that they all have.
tn_tensor team_own_key(tn_scope s, tn_tensor key);
// Adds to `updates` a step that lowers the mean of every process's loss, and returns that mean.
tn_tensor team_minimize(tn_scope s, tn_optimizer optimizer, tn_tensor loss,
                        const tn_tensor* variables, size_t count, tn_updates updates);
// The sum of every process's x.
tn_tensor team_sum(tn_scope s, tn_tensor x);
// Gives every process's variables the values that the leader's have.
void team_follow_leader(tn_store state);

#endif
