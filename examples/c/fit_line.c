// Finds the slope of y = 3x by gradient descent.
#include <stdio.h>
#include <tenon.h>

int main(void) {
  const float xs[] = {1, 2, 3, 4}, ys[] = {3, 6, 9, 12};
  tn_device cpu = tn_device_open("cpu");
  tn_tensor x = tn_from_host(cpu, TN_F32, (int64_t[]){4}, 1, xs, sizeof xs);
  tn_tensor y = tn_from_host(cpu, TN_F32, (int64_t[]){4}, 1, ys, sizeof ys);
  tn_tensor slope = tn_variable(cpu, tn_zeros(cpu, NULL, 0, TN_F32), /*trainable=*/1);
  tn_optimizer sgd = tn_sgd(cpu, &slope, 1, tn_scalar(cpu, 0.05), 0, 0, 0, 0);

  tn_error error = 0;
  for (int step = 0; step < 50 && !error; ++step) {
    tn_scope s = tn_scope_open(cpu);  // Owns this step's tensors.
    tn_tensor miss = tn_sub(s, tn_mul(s, slope, x), y);
    error = tn_minimize(sgd, tn_mean_all(s, tn_square(s, miss)), 0);  // Any mistake above, too.
    tn_release(s);
  }

  float found = 0;
  if (!error) error = tn_to_host(slope, TN_F32, &found, sizeof found);
  if (error) return fprintf(stderr, "%s\n", tn_error_message(error)), 1;
  printf("slope: %.3f\n", found);
  tn_release(cpu);
}
