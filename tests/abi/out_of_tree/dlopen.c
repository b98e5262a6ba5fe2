// Trains through a library that it opens at run time, and closes that with the device still open.
//
//   dlopen LIBRARY

#include <dlfcn.h>
#include <stdio.h>
#include <tenon.h>

#define CALL(function) ((__typeof__(function)*)dlsym(library, #function))

int main(int argc, char** argv) {
  void* library = argc == 2 ? dlopen(argv[1], RTLD_NOW) : NULL;
  if (!library) return 1;

  // Enough elements to start the worker threads, which outlive dlclose.
  const int64_t shape[] = {1 << 20};
  tn_device cpu = CALL(tn_device_open)("cpu");
  tn_tensor x = CALL(tn_random_normal)(cpu, CALL(tn_random_key)(cpu, 1), shape, 1, TN_F32);
  tn_tensor y = CALL(tn_mul)(cpu, x, CALL(tn_scalar)(cpu, 3));
  tn_tensor slope = CALL(tn_variable)(cpu, CALL(tn_zeros)(cpu, NULL, 0, TN_F32), 1);
  tn_optimizer sgd = CALL(tn_sgd)(cpu, &slope, 1, CALL(tn_scalar)(cpu, 0.5), 0, 0, 0, 0);
  tn_error error = 0;
  for (int step = 0; step < 5 && !error; ++step) {
    tn_tensor miss = CALL(tn_sub)(cpu, CALL(tn_mul)(cpu, slope, x), y);
    error = CALL(tn_minimize)(sgd, CALL(tn_mean_all)(cpu, CALL(tn_square)(cpu, miss)), 0);
  }
  float found = 0;
  if (!error) error = CALL(tn_to_host)(slope, TN_F32, &found, sizeof found);
  if (error) puts(CALL(tn_error_message)(error));
  printf("slope: %.3f\n", found);
  return dlclose(library);
}
