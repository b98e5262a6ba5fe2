// A program written against release 0.1, which must never be edited. It resumes training from that
// release's checkpoint, op by op and then as a program. The losses are PyTorch's, in f64.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tenon.h>

enum { kParameters = 4 };

static void check(tn_handle outcome) {
  if (tn_error_code(outcome) == TN_OK) return;
  fprintf(stderr, "error: %s\n", tn_error_message(outcome));
  exit(1);
}

static void expect(int holds, const char* what) {
  if (holds) return;
  fprintf(stderr, "wrong: %s\n", what);
  exit(1);
}

static int is_near(tn_tensor scalar, double expected) {
  double value = 0;
  check(tn_to_host(scalar, TN_F64, &value, sizeof value));
  return fabs(value - expected) < 1e-5;
}

static tn_tensor loss_of(tn_scope s, const tn_tensor* parameters, tn_tensor x, tn_tensor y) {
  tn_tensor hidden = tn_tanh(s, tn_linear(s, x, parameters[0], parameters[1]));
  return tn_mse_loss(s, tn_linear(s, hidden, parameters[2], parameters[3]), y, TN_REDUCTION_MEAN);
}

static void count_release(uint64_t counter) { ++*(int*)(uintptr_t)counter; }

static void check_lifetimes_and_errors(tn_device cpu) {
  static const float values[] = {1, 2, 3, 4, 5, 6};
  int releases = 0;
  tn_scope s = tn_scope_open(cpu);
  tn_tensor x = tn_wrap(s, TN_F32, (int64_t[]){2, 3}, 2, values, sizeof values,
                        (uintptr_t)&releases, count_release);
  expect(is_near(tn_sum_all(s, x), 21), "the sum of wrapped memory");
  tn_tensor mistake = tn_relu(s, tn_matmul(s, x, x));
  expect(tn_error_code(mistake) == TN_SHAPE_MISMATCH, "the code of a mistake that is passed on");
  expect(tn_rank(mistake) == -1 && tn_is_weak(mistake) == -1, "queries of an error");
  tn_release(s);
  expect(tn_error_code(x) == TN_STALE_HANDLE, "the code of a released handle");
  expect(releases == 1, "how often wrapped memory is handed back");
}

int main(int argc, char** argv) {
  expect(argc == 2, "the one argument is the checkpoint");
  expect(tn_version() >= 0x000100, "the version");
  tn_device cpu = tn_device_open("cpu");

  const char* names[] = {"hidden.weight", "hidden.bias", "output.weight", "output.bias"};
  const int64_t shapes[][2] = {{8, 2}, {8}, {1, 8}, {1}};
  tn_tensor parameters[kParameters];
  tn_store state = tn_store_new(cpu);
  for (int i = 0; i < kParameters; ++i) {
    parameters[i] = tn_variable(cpu, tn_zeros(cpu, shapes[i], i % 2 ? 1 : 2, TN_F32), 1);
    check(tn_store_put(state, names[i], parameters[i]));
  }
  tn_optimizer adamw =
      tn_adamw(cpu, parameters, kParameters, tn_scalar(cpu, 0.05), 0.9, 0.999, 1e-8, 0.01);
  check(tn_store_merge(state, tn_optimizer_state(cpu, adamw), "optimizer."));

  tn_store saved = tn_store_load(cpu, argv[1]);
  check(tn_store_restore(state, saved));
  char release[8];
  tn_text_copy(tn_store_metadata(cpu, saved, "release"), release, sizeof release);
  expect(strcmp(release, "0.1") == 0, "the metadata");
  tn_tensor x = tn_store_get(cpu, saved, "inputs"), y = tn_store_get(cpu, saved, "targets");
  expect(is_near(loss_of(cpu, parameters, x, y), 0.2995852), "the loss when restored");

  for (int step = 0; step < 5; ++step) {
    tn_scope s = tn_scope_open(cpu);
    check(tn_zero_grad(parameters, kParameters));
    check(tn_backward(loss_of(s, parameters, x, y)));
    check(tn_optimizer_step(adamw, NULL, 0, 0));
    tn_release(s);
  }

  tn_tensor input = tn_placeholder(cpu, TN_F32, (int64_t[]){4, 2}, 2);
  tn_tensor loss = loss_of(cpu, parameters, input, y);
  tn_updates updates = tn_updates_new(cpu);
  check(tn_minimize(adamw, loss, updates));
  tn_program train = tn_compile(cpu, &input, 1, &loss, 1, updates);
  for (int step = 0; step < 5; ++step) check(tn_run(cpu, train, &x, 1, &loss, 1));

  expect(is_near(loss_of(cpu, parameters, x, y), 0.1407824), "the loss after ten more steps");
  expect(is_near(tn_store_get(cpu, state, "optimizer.step"), 20), "the count of steps");
  check_lifetimes_and_errors(cpu);
  tn_release(cpu);
  puts("resumed");
}
