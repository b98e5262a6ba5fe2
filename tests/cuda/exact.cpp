#include "tests/cuda/exact.h"

#include <algorithm>
#include <complex>
#include <random>
#include <sstream>

namespace tenon::testing {
namespace {

using Numbers = std::vector<std::complex<double>>;

bool is_complex(tn_dtype dtype) { return dtype == TN_COMPLEX64 || dtype == TN_COMPLEX128; }

// Integers are wide enough that their products do not fit a double.
tn_tensor seeded(tn_device cpu, const Input& input, uint32_t seed) {
  size_t count = is_complex(input.dtype) ? 2 : 1;
  for (int64_t size : input.shape) count *= size;
  std::minstd_rand random(seed + 1);
  std::vector<double> values(count);
  for (double& value : values) {
    value = input.dtype == TN_I64 ? random() : (static_cast<int>(random() % 63) - 31) / 32.0;
  }
  tn_tensor x = tn_from_host(cpu, is_complex(input.dtype) ? TN_COMPLEX128 : TN_F64,
                             input.shape.data(), input.shape.size(), values.data(), count * 8);
  return input.dtype == TN_I64 ? tn_cast(cpu, x, TN_I64) : x;
}

Numbers numbers_of(tn_tensor x) {
  size_t count = 1;
  for (int64_t size : shape_of(x)) count *= size;
  Numbers numbers(count);
  REQUIRE_EQ(message_of(tn_to_host(x, TN_COMPLEX128, numbers.data(), count * 16)), "");
  return numbers;
}

void check_equal(tn_device cpu, tn_tensor found, tn_tensor reference) {
  REQUIRE(shape_of(found) == shape_of(reference));
  tn_tensor wanted = tn_cast(cpu, reference, tn_dtype_of(found));
  tn_tensor copied = tn_copy_to(cpu, found);
  Numbers differences = numbers_of(tn_sub(cpu, copied, wanted));
  auto wrong = std::ranges::find_if(differences, [](auto number) { return number != 0.0; });
  if (wrong == differences.end()) return;
  size_t position = wrong - differences.begin();
  FAIL_CHECK("element ", position, " is ", numbers_of(copied)[position], ", and not ",
             numbers_of(wanted)[position]);
}

}  // namespace

void Exactly::check_value(const Formula& formula, const std::vector<Input>& inputs) {
  compare(formula, inputs, false);
}

void Exactly::check_gradients(const Formula& formula, const std::vector<Input>& inputs) {
  compare(formula, inputs, true);
}

void Exactly::compare(const Formula& formula, const std::vector<Input>& inputs,
                      bool with_gradients) {
  auto upload = [&](tn_tensor x, tn_dtype dtype) {
    return tn_copy_to(gpu, tn_cast(cpu, x, dtype));
  };
  auto watched = [&](tn_tensor x) { return with_gradients ? tn_watch(0, x) : x; };
  Tensors wide;
  Tensors given;
  for (const Input& input : inputs) {
    tn_tensor x = seeded(cpu, input, wide.size());
    wide.push_back(watched(x));
    given.push_back(watched(upload(x, input.dtype)));
  }
  Tensors wanted = {formula(cpu, wide)};
  Tensors found = {formula(gpu, given)};
  if (with_gradients) {
    tn_dtype dtype = tn_dtype_of(found[0]);
    tn_tensor upstream = seeded(cpu, {shape_of(found[0]), dtype}, inputs.size());
    auto differentiate = [](Tensors& results, tn_tensor cotangent, const Tensors& wrt) {
      results.resize(1 + wrt.size());
      REQUIRE_EQ(message_of(tn_vjp(0, results.data(), 1, &cotangent, 1, wrt.data(), wrt.size(),
                                   results.data() + 1)),
                 "");
    };
    differentiate(wanted, upstream, wide);
    differentiate(found, upload(upstream, dtype), given);
  }

  if (simulator()) simulator()->simulator_take_launches();
  REQUIRE_EQ(message_of(tn_eval(found.data(), found.size())), "");
  REQUIRE_EQ(message_of(tn_synchronize(gpu)), "");
  if (simulator()) launches_ = simulator()->simulator_take_launches();
  for (size_t result = 0; result < found.size(); ++result) {
    CAPTURE(result);
    check_equal(cpu, found[result], wanted[result]);
  }
}

void Exactly::check_launched(std::string_view prefix, const std::vector<std::string>& names) const {
  if (simulator()) CHECK_EQ(lines_of(launches_, prefix), names);
}

tn_tensor Exactly::filled(const Sizes& shape, double value) const {
  return tn_copy_to(gpu, tn_full(cpu, tn_scalar(cpu, value), shape.data(), shape.size(), TN_F32));
}

std::vector<std::string> lines_of(const std::string& text, std::string_view prefix) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) {
    size_t number = line.find_last_not_of("0123456789");
    if (number != line.npos && line[number] == '_') line.erase(number);
    if (line.starts_with(prefix)) lines.push_back(line);
  }
  std::ranges::sort(lines);
  return lines;
}

}  // namespace tenon::testing
