#include <cstring>
#include <numeric>

#include "io/dlpack_layout.h"
#include "tests/cuda/programs.h"

namespace tenon::testing {
namespace {

Floats counting(size_t count) {
  Floats values(count);
  std::iota(values.begin(), values.end(), 0.0F);
  return values;
}

tn_tensor vector_of(tn_scope scope, const Floats& values) {
  return floats(scope, {std::ssize(values)}, values);
}

DLManagedTensorVersioned* exported(tn_tensor x) {
  DLManagedTensorVersioned* managed = nullptr;
  REQUIRE_EQ(message_of(tn_to_dlpack(x, &managed)), "");
  return managed;
}

TEST_CASE_FIXTURE(OnCuda, "copies of any length arrive whole, however many are queued") {
  // The pinned blocks hold 2^18 floats each, and four are for uploads.
  std::vector<Floats> sent;
  Handles tensors;
  for (size_t count : {0, 1, 100, (1 << 18) - 7, 1 << 18, 5 * (1 << 18) + 3, 2, (1 << 18) + 1}) {
    sent.push_back(counting(count));
    if (count > 0) sent.back()[0] = static_cast<float>(count);
    tensors.push_back(vector_of(gpu, sent.back()));
  }
  for (size_t i = 0; i < sent.size(); ++i) CHECK((values_of(tensors[i]) == sent[i]));
}

TEST_CASE_FIXTURE(OnCuda, "copy_to goes both ways, and between two devices on one GPU") {
  tn_device twin = tn_device_open("cuda");
  tn_tensor there = tn_square(gpu, tn_copy_to(gpu, pair(cpu)));
  tn_tensor across = tn_copy_to(twin, there);
  // The source's memory is reused at once.
  tn_release(there);
  floats(gpu, {2}, {7, 7});
  CHECK(message_of(tn_synchronize(gpu)) == "");
  CHECK(values_of(tn_copy_to(cpu, tn_neg(twin, across))) == Floats{-1, -4});
  CHECK(values_of(tn_copy_to(gpu, floats(cpu, {0}, {}))).empty());
  CHECK(code_of(tn_add(gpu, pair(gpu), pair(cpu))) == TN_WRONG_DEVICE);
  tn_release(twin);
}

TEST_CASE_FIXTURE(OnCuda, "a scalar that belongs to no device works on a GPU") {
  tn_tensor three = tn_cast(0, tn_scalar(0, 3), TN_F32);
  CHECK(values_of(tn_mul(gpu, pair(gpu), three)) == Floats{3, 6});
  CHECK(values_of(tn_copy_to(gpu, three)) == Floats{3});
  tn_tensor count = tn_variable(gpu, three, 0);
  tn_program doubling = compile(gpu, {}, {}, {{count, tn_add(gpu, count, count)}});
  for (int round = 0; round < 2; ++round) {
    CHECK(message_of(run(gpu, doubling, {})) == "");
    CHECK(values_of(count) == Floats{6});
    CHECK(message_of(tn_assign(count, three)) == "");
  }
  CHECK(values_of(three) == Floats{3});
  tn_release(three);
}

TEST_CASE_FIXTURE(OnCuda, "wrapping copies to a GPU, and mapping copies from it") {
  Floats data = {1, 2};
  int64_t size = 2;
  int released = 0;
  tn_tensor wrapped =
      tn_wrap(gpu, TN_F32, &size, 1, data.data(), 8, std::bit_cast<uint64_t>(&released),
              [](uint64_t count) { ++*std::bit_cast<int*>(count); });
  CHECK(released == 1);
  data = {0, 0};
  tn_mapping mapping = tn_map(tn_neg(gpu, wrapped));
  tn_release(gpu);
  REQUIRE(tn_mapping_bytes(mapping) == 8);
  std::memcpy(data.data(), tn_mapping_data(mapping), 8);
  CHECK(data == Floats{-1, -2});
  tn_release(mapping);
}

TEST_CASE_FIXTURE(OnCuda, "a GPU's tensors are printed, saved, loaded and used as sizes") {
  TemporaryFolder folder;
  std::string path = folder.path + "/file";
  tn_tensor x = tn_square(gpu, pair(gpu));
  CHECK(text_of(tn_to_text(gpu, x, 4, 100)) ==
        text_of(tn_to_text(cpu, floats(cpu, {2}, {1, 4}), 4, 100)));
  REQUIRE(message_of(tn_npy_save(x, path.c_str())) == "");
  CHECK(values_of(tn_npy_load(gpu, path.c_str())) == Floats{1, 4});
  tn_store store = tn_store_new(gpu);
  REQUIRE(message_of(tn_store_put(store, "x", tn_variable(gpu, x, 0))) == "");
  REQUIRE(message_of(tn_store_save(store, path.c_str())) == "");
  CHECK(values_of(tn_store_get(gpu, tn_store_load(gpu, path.c_str()), "x")) == Floats{1, 4});
  tn_tensor three = tn_sum_all(gpu, pair(gpu));
  CHECK(values_of(tn_dynamic_truncate(gpu, vector_of(gpu, counting(5)), three, 0)) == counting(3));
}

TEST_CASE_FIXTURE(OnCuda, "DLPack shares device memory, which outlives its device") {
  tn_device source = tn_device_open("cuda");
  DLManagedTensorVersioned* managed = exported(tn_neg(source, vector_of(source, counting(6))));
  tn_release(source);
  CHECK(static_cast<int>(managed->view.device_type) == 2);  // kDLCUDA.
  CHECK(managed->view.device_id == 0);

  SUBCASE("as it is") {
    void* address = managed->view.data;
    tn_tensor imported = tn_from_dlpack(gpu, managed);
    CHECK(stat(TN_STAT_LIVE_BYTES) == 0);
    managed = exported(imported);
    CHECK(managed->view.data == address);
    managed->deleter(managed);
    CHECK(values_of(imported) == Floats{0, -1, -2, -3, -4, -5});
  }
  SUBCASE("misaligned, and with strides") {
    managed->view.byte_offset = 5 * sizeof(float);
    managed->view.shape[0] = 3;
    managed->view.strides[0] = -2;
    CHECK(values_of(tn_from_dlpack(gpu, managed)) == Floats{-5, -3, -1});
  }
  SUBCASE("but not with the CPU") {
    CHECK(code_of(tn_from_dlpack(cpu, managed)) == TN_WRONG_DEVICE);
  }
  SUBCASE("or with another GPU") {
    managed->view.device_id = 1;
    CHECK(message_of(tn_from_dlpack(gpu, managed)).ends_with("not in host memory or on cuda:0"));
  }
}

TEST_CASE_FIXTURE(OnCuda, "DLPack brings host memory, and any byte as a bool, to a GPU") {
  CHECK(values_of(tn_neg(gpu, tn_from_dlpack(gpu, exported(pair(cpu))))) == Floats{-1, -2});
  DLManagedTensorVersioned* bytes = exported(tn_cast(gpu, floats(gpu, {2}, {0, 7}), TN_U8));
  bytes->view.type.code = dlpack::TypeCode::kBool;
  CHECK(values_of(tn_from_dlpack(gpu, bytes)) == Floats{0, 1});
}

TEST_CASE_FIXTURE(OnCuda, "imported memory goes back only after the kernels that read it") {
  tn_device lender = tn_device_open("cuda");
  tn_tensor lent = pair(lender);
  tn_scope scope = tn_scope_open(gpu);
  tn_tensor result = tn_neg(gpu, tn_from_dlpack(scope, exported(lent)));
  tn_release(lent);
  REQUIRE(message_of(tn_eval(&result, 1)) == "");
  CHECK(tn_get_stat(lender, TN_STAT_LIVE_BYTES) == 8);
  tn_release(scope);
  CHECK(tn_get_stat(lender, TN_STAT_LIVE_BYTES) == 0);
  CHECK(values_of(floats(lender, {2}, {7, 7})) == Floats{7, 7});  // In the same memory.
  CHECK(values_of(result) == Floats{-1, -2});
  tn_release(lender);
}

TEST_CASE_FIXTURE(OnCuda, "the pool reuses device memory, within its cap, and gives it back") {
  auto use = [&] {
    tn_scope scope = tn_scope_open(gpu);
    CHECK(values_of(tn_neg(scope, vector_of(scope, Floats(256, 1)))) == Floats(256, -1));
    CHECK(stat(TN_STAT_LIVE_BYTES) == 2048);
    tn_release(scope);
  };
  use();
  use();
  CHECK(stat(TN_STAT_ALLOCATIONS) == 2);
  CHECK(stat(TN_STAT_LIVE_BYTES) == 0);
  CHECK(stat(TN_STAT_POOL_BYTES) == 2048);
  int64_t held = simulator() ? simulated("allocated_bytes") : 0;
  set(TN_OPTION_POOL_LIMIT, 1024);
  CHECK(stat(TN_STAT_POOL_BYTES) == 1024);
  CHECK(message_of(tn_trim(gpu)) == "");
  CHECK(stat(TN_STAT_POOL_BYTES) == 0);
  if (simulator()) CHECK(simulated("allocated_bytes") == held - 2048);
}

TEST_CASE_FIXTURE(OnCuda, "out of device memory is an error, after which the device works") {
  int64_t count = int64_t{1} << 40;
  SUBCASE("past what the GPU has") {}
  SUBCASE("past the limit") {
    count = 1 << 20;
    set(TN_OPTION_MEMORY_LIMIT, 1 << 20);
  }
  tn_tensor x = pair(gpu);
  tn_tensor huge = tn_arange(gpu, 0, count, 1, TN_F32);
  CHECK(code_of(tn_eval(&huge, 1)) == TN_OUT_OF_MEMORY);
  CHECK(stat(TN_STAT_LIVE_BYTES) == 8);
  CHECK(values_of(tn_neg(gpu, x)) == Floats{-1, -2});
}

}  // namespace
}  // namespace tenon::testing
