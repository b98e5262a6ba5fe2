#include <bit>
#include <cstring>

#include "io/dlpack_layout.h"
#include "support.h"

namespace tenon::testing {
namespace {

// Six floats that belong to the caller, who counts how often they are handed back.
struct Lender : OnCpu {
  ~Lender() { tn_release(cpu); }

  tn_tensor wrap(tn_scope scope, tn_dtype dtype, const Sizes& shape, const void* data,
                 size_t bytes) {
    auto count = [](uint64_t user) { ++*std::bit_cast<int*>(user); };
    return tn_wrap(scope, dtype, shape.data(), shape.size(), data, bytes,
                   std::bit_cast<uint64_t>(&returns), count);
  }

  DLManagedTensorVersioned* lend(Sizes new_shape, Sizes new_strides, uint64_t first = 0) {
    shape = std::move(new_shape);
    strides = std::move(new_strides);
    managed = {
        .major_version = 1,
        .minor_version = 1,
        .context = &returns,
        .deleter = [](DLManagedTensorVersioned* self) { ++*static_cast<int*>(self->context); },
        .flags = 0,
        .view = {.data = memory.data(),
                 .device_type = dlpack::DeviceType::kCpu,
                 .device_id = 0,
                 .rank = static_cast<int32_t>(shape.size()),
                 .type = {dlpack::TypeCode::kFloat, 32, 1},
                 .shape = shape.data(),
                 .strides = strides.empty() ? nullptr : strides.data(),
                 .byte_offset = first * sizeof(float)}};
    return &managed;
  }

  Floats memory = {0, 1, 2, 3, 4, 5};
  int returns = 0;
  Sizes shape;
  Sizes strides;
  DLManagedTensorVersioned managed{};
};

TEST_CASE_FIXTURE(Lender, "wrapped memory is used in place, and handed back after its last use") {
  tn_tensor x = wrap(cpu, TN_F32, {6}, memory.data(), 24);
  tn_tensor pending = tn_neg(cpu, x);
  tn_mapping mapping = tn_map(x);
  CHECK(tn_mapping_data(mapping) == memory.data());
  CHECK(stat(TN_STAT_LIVE_BYTES) == 0);
  tn_release(x);
  CHECK(values_of(pending) == Floats{0, -1, -2, -3, -4, -5});
  tn_release(cpu);
  CHECK(returns == 0);
  tn_release(mapping);
  CHECK(returns == 1);
}

TEST_CASE_FIXTURE(Lender, "a wrap that fails hands the memory back") {
  CHECK(code_of(wrap(cpu, TN_F32, {5}, memory.data(), 24)) == TN_INVALID_ARGUMENT);
  CHECK(code_of(wrap(cpu, TN_F32, {6}, nullptr, 24)) == TN_INVALID_ARGUMENT);
  CHECK(code_of(wrap(0, TN_F32, {6}, memory.data(), 24)) == TN_INVALID_ARGUMENT);
  CHECK(code_of(wrap(1, TN_F32, {6}, memory.data(), 24)) == TN_INVALID_HANDLE);
  CHECK(returns == 4);
}

TEST_CASE_FIXTURE(Lender, "a callback that falls due elsewhere waits for a blocking call") {
  tn_tensor x = wrap(cpu, TN_F32, {6}, memory.data(), 24);
  DLManagedTensorVersioned* exported = nullptr;
  REQUIRE(tn_to_dlpack(x, &exported) == 0);
  tn_release(x);
  exported->deleter(exported);
  tn_release_later(tn_neg(cpu, tn_scalar(cpu, 1)));
  CHECK(returns == 0);
  CHECK(tn_collect(cpu) == 0);
  CHECK(returns == 1);
}

TEST_CASE_FIXTURE(Lender, "a release callback may call the library") {
  tn_tensor inner = wrap(cpu, TN_F32, {6}, memory.data(), 24);
  tn_release(tn_wrap(cpu, TN_F32, nullptr, 0, memory.data(), 4, inner, tn_release));
  CHECK(returns == 1);
}

TEST_CASE_FIXTURE(Lender, "misaligned data and unusual bools are copied") {
  alignas(4) unsigned char bytes[] = {0, 0, 0, 0xc0, 0x3f};
  tn_tensor number = wrap(cpu, TN_F32, {}, bytes + 1, 4);
  tn_tensor flags = wrap(cpu, TN_BOOL, {5}, bytes, 5);
  CHECK(returns == 2);
  std::memset(bytes, 0, sizeof(bytes));
  CHECK(values_of(number) == Floats{1.5});
  CHECK(values_of(flags) == Floats{0, 0, 0, 1, 1});
}

TEST_CASE_FIXTURE(Lender, "updating a variable writes neither wrapped nor mapped memory") {
  tn_scope scope = tn_scope_open(cpu);
  tn_tensor variable = tn_variable(cpu, wrap(scope, TN_F32, {6}, memory.data(), 24), 0);
  tn_updates updates = tn_updates_new(scope);
  REQUIRE(tn_updates_add(updates, variable, tn_add(scope, variable, variable)) == 0);
  tn_program twice = tn_compile(cpu, nullptr, 0, nullptr, 0, updates);
  tn_release(scope);

  REQUIRE(tn_run(cpu, twice, nullptr, 0, nullptr, 0) == 0);
  tn_mapping mapping = tn_map(variable);
  REQUIRE(tn_run(cpu, twice, nullptr, 0, nullptr, 0) == 0);
  CHECK(values_of(variable) == Floats{0, 4, 8, 12, 16, 20});
  tn_release(cpu);
  const auto* mapped = static_cast<const float*>(tn_mapping_data(mapping));
  CHECK(tn_mapping_bytes(mapping) == 24);
  CHECK(Floats(mapped, mapped + 6) == Floats{0, 2, 4, 6, 8, 10});
  CHECK(memory == Floats{0, 1, 2, 3, 4, 5});
  tn_release(mapping);
}

TEST_CASE_FIXTURE(OnCpu, "an export describes its tensor, and outlives the device") {
  DLManagedTensorVersioned* managed = nullptr;
  REQUIRE(tn_to_dlpack(tn_neg(cpu, floats(cpu, {3, 2}, {1, 2, 3, 4, 5, 6})), &managed) == 0);
  tn_release(cpu);
  const dlpack::View& view = managed->view;
  CHECK(managed->flags == dlpack::kReadOnly);
  CHECK(Sizes(view.shape, view.shape + view.rank) == Sizes{3, 2});
  CHECK(Sizes(view.strides, view.strides + view.rank) == Sizes{2, 1});
  CHECK(static_cast<float*>(view.data)[5] == -6);
  managed->deleter(managed);
}

TEST_CASE_FIXTURE(Lender, "an import follows its strides") {
  CHECK(values_of(tn_from_dlpack(cpu, lend({2, 2}, {}, 1))) == Floats{1, 2, 3, 4});
  CHECK(values_of(tn_from_dlpack(cpu, lend({3, 2}, {1, 3}))) == Floats{0, 3, 1, 4, 2, 5});
  CHECK(values_of(tn_from_dlpack(cpu, lend({3}, {-2}, 5))) == Floats{5, 3, 1});
  CHECK(values_of(tn_from_dlpack(cpu, lend({2, 2}, {0, 1}, 4))) == Floats{4, 5, 4, 5});
  CHECK(values_of(tn_from_dlpack(cpu, lend({1, 2}, {INT64_MIN, 1}))) == Floats{0, 1});
  CHECK(shape_of(tn_from_dlpack(cpu, lend({0, 2}, {7, 7}))) == Sizes{0, 2});
  tn_release(cpu);
  CHECK(returns == 6);
}

TEST_CASE_FIXTURE(Lender, "an import that is refused is handed back") {
  tn_code expected = TN_UNSUPPORTED;
  lend({2}, {1});
  SUBCASE("an unknown element type") { managed.view.type.lanes = 4; }
  SUBCASE("memory on a GPU") {
    managed.view.device_type = static_cast<dlpack::DeviceType>(2);
    expected = TN_WRONG_DEVICE;
  }
  SUBCASE("strides that overflow") {
    strides[0] = INT64_MIN;
    expected = TN_LIMIT_EXCEEDED;
  }
  SUBCASE("no data") {
    managed.view.data = nullptr;
    expected = TN_INVALID_ARGUMENT;
  }
  CHECK(code_of(tn_from_dlpack(cpu, &managed)) == expected);
  CHECK(returns == 1);
}

TEST_CASE_FIXTURE(Lender, "a struct of an unknown layout is refused untouched") {
  lend({2}, {1});
  CHECK(code_of(tn_from_dlpack_unversioned(cpu, std::bit_cast<DLManagedTensor*>(&managed))) ==
        TN_UNSUPPORTED);
  for (uint32_t version : {0, 2}) {
    managed.major_version = version;
    CHECK(code_of(tn_from_dlpack(cpu, &managed)) == TN_UNSUPPORTED);
    CHECK(code_of(tn_from_dlpack(1, &managed)) == TN_INVALID_HANDLE);
  }
  tn_collect(cpu);
  CHECK(returns == 0);
}

TEST_CASE_FIXTURE(Lender, "the unversioned struct is handed back once, however its import ends") {
  DLManagedTensor older = {
      .view = lend({3}, {-2}, 5)->view, .context = &returns, .deleter = [](DLManagedTensor* self) {
        ++*static_cast<int*>(self->context);
      }};
  tn_tensor x = tn_from_dlpack_unversioned(cpu, &older);
  CHECK(returns == 0);
  CHECK(values_of(x) == Floats{5, 3, 1});
  tn_release(x);
  CHECK(returns == 1);
  CHECK(code_of(tn_from_dlpack_unversioned(1, &older)) == TN_INVALID_HANDLE);
  older.view.type.lanes = 4;
  CHECK(code_of(tn_from_dlpack_unversioned(cpu, &older)) == TN_UNSUPPORTED);
  CHECK(returns == 3);
  CHECK(code_of(tn_from_dlpack_unversioned(cpu, nullptr)) == TN_INVALID_ARGUMENT);
}

}  // namespace
}  // namespace tenon::testing
