// Prints the seconds from dlopen to the first result of a dense layer, in a program that has not
// even loaded libstdc++ before.
//
//   bench-first-result LIBRARY

#define _POSIX_C_SOURCE 199309L

#include <dlfcn.h>
#include <stdio.h>
#include <tenon.h>
#include <time.h>

#define CALL(function) ((__typeof__(function)*)dlsym(library, #function))

enum { kInputs = 256, kOutputs = 128 };

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

int main(int argc, char** argv) {
  static float ones[kInputs * kOutputs], y[kOutputs];
  for (int i = 0; i < kInputs * kOutputs; ++i) ones[i] = 1;
  const int64_t x_shape[] = {1, kInputs}, w_shape[] = {kInputs, kOutputs};

  const double start = now();
  void* library = argc == 2 ? dlopen(argv[1], RTLD_NOW) : NULL;
  if (!library) return 1;
  tn_device cpu = CALL(tn_device_open)("cpu");
  tn_tensor x = CALL(tn_from_host)(cpu, TN_F32, x_shape, 2, ones, kInputs * sizeof(float));
  tn_tensor w = CALL(tn_from_host)(cpu, TN_F32, w_shape, 2, ones, sizeof ones);
  tn_tensor result = CALL(tn_relu)(cpu, CALL(tn_matmul)(cpu, x, w));
  tn_error error = CALL(tn_to_host)(result, TN_F32, y, sizeof y);
  printf("%f\n", now() - start);
  return error || y[kOutputs - 1] != kInputs;
}
