// A team of one process.
#include "check.h"
#include "team.h"

void team_join(void) {}
void team_leave(void) {}
int team_leads(void) { return 1; }
int team_takes(int64_t turn) { return (void)turn, 1; }

tn_tensor team_share(tn_scope s, tn_tensor batch) { return tn_keep(s, batch); }

tn_tensor team_own_key(tn_scope s, tn_tensor key) { return tn_keep(s, key); }

tn_tensor team_minimize(tn_scope s, tn_optimizer optimizer, tn_tensor loss,
                        const tn_tensor* variables, size_t count, tn_updates updates) {
  (void)variables, (void)count;
  check(tn_minimize(optimizer, loss, updates));
  return tn_keep(s, loss);
}

tn_tensor team_sum(tn_scope s, tn_tensor x) { return tn_keep(s, x); }

void team_follow_leader(tn_store state) { (void)state; }
