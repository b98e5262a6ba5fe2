// Prints what each rank of the examples' team draws, from a key that all of them have.
#include <stdio.h>

#include "check.h"
#include "team.h"

int main(void) {
  team_join();
  tn_device cpu = tn_device_open("cpu");
  tn_tensor key = team_own_key(cpu, tn_random_key(cpu, 1));
  double drawn = 0;
  check(tn_to_host(tn_random_uniform(cpu, key, NULL, 0, TN_F64), TN_F64, &drawn, sizeof drawn));
  printf("%a\n", drawn);
  team_leave();
  return 0;
}
