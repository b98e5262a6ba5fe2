// Input at each stated limit is taken, and input past it is refused before memory is spent on it.
#include "heap.h"
#include "scratch.h"
#include "support.h"

namespace tenon::testing {
namespace {

// `attempt` may ask the heap for 64 KiB in all. Any more, and its error is about that instead.
void check_refusal(tn_code code, const char* limit, const std::function<tn_handle()>& attempt) {
  heap::warm_up();
  tn_handle error = 0;
  {
    heap::Budget budget(64 << 10);
    error = attempt();
  }
  std::string message = tn_error_message(error);
  CHECK_MESSAGE(message.find(limit) != std::string::npos, message);
  CHECK(code_of(error) == code);
}

TEST_CASE_FIXTURE(OnCpu, "a tensor has at most 32 axes") {
  const Sizes ones(1 << 20, 1);
  tn_tensor highest = tn_ones(cpu, ones.data(), 32, TN_F32);
  CHECK(value_of(highest) == 1);
  tn_tensor x = filled(cpu, {1}, 1);
  check_refusal(TN_LIMIT_EXCEEDED, "32", [&] { return tn_unsqueeze(cpu, highest, 0); });
  for (size_t rank : {size_t{33}, ones.size()}) {
    CAPTURE(rank);
    const float one = 1;
    check_refusal(TN_LIMIT_EXCEEDED, "32", [&] { return tn_ones(cpu, ones.data(), rank, TN_F32); });
    check_refusal(TN_LIMIT_EXCEEDED, "32", [&] { return tn_reshape(cpu, x, ones.data(), rank); });
    check_refusal(TN_LIMIT_EXCEEDED, "32", [&] { return tn_tile(cpu, x, ones.data(), rank); });
    check_refusal(TN_LIMIT_EXCEEDED, "32",
                  [&] { return tn_from_host(cpu, TN_F32, ones.data(), rank, &one, 4); });
  }
}

TEST_CASE_FIXTURE(OnCpu, "a tensor has at most 2^56 bytes") {
  constexpr int64_t kMost = int64_t{1} << 54;
  tn_tensor largest = filled(cpu, {kMost}, 1);
  CHECK(value_of(tn_select(cpu, largest, 0, kMost - 1)) == 1);
  check_refusal(TN_LIMIT_EXCEEDED, "2^56", [&] { return filled(cpu, {kMost + 1}, 1); });
  check_refusal(TN_LIMIT_EXCEEDED, "2^56", [&] { return filled(cpu, {kMost, kMost, 0}, 1); });
  check_refusal(TN_LIMIT_EXCEEDED, "2^56", [&] { return tn_cast(cpu, largest, TN_F64); });
  check_refusal(TN_OUT_OF_MEMORY, "72057594037927936", [&] { return tn_eval(&largest, 1); });
}

TEST_CASE_FIXTURE(OnCpu, "numbers and positions past 32 bits are exact") {
  constexpr int64_t kFar = int64_t{1} << 32;
  const int64_t axis = 0;
  must(tn_set_option(cpu, TN_OPTION_MEMORY_LIMIT, 1 << 24));
  auto integers = [](tn_tensor x) {
    Sizes values(std::max<int64_t>(tn_device_bytes(x), 0) / sizeof(int64_t));
    must(tn_to_host(x, TN_I64, values.data(), values.size() * sizeof(int64_t)));
    return values;
  };
  auto range = [&](int64_t start, int64_t stop, int64_t step) {
    return tn_arange(cpu, start, stop, step, TN_I64);
  };
  auto sliced = [&](tn_tensor x, int64_t start, int64_t stop, int64_t step) {
    return tn_slice(cpu, x, &start, 1, &stop, 1, &step, 1);
  };
  CHECK(integers(range(INT64_MAX - 2, INT64_MAX, 1)) == Sizes{INT64_MAX - 2, INT64_MAX - 1});
  CHECK(integers(range(0, INT64_MAX, INT64_MAX - 1)) == Sizes{0, INT64_MAX - 1});
  CHECK(integers(range(0, -2 * kFar, -kFar - 1)) == Sizes{0, -kFar - 1});

  // The remainders by 7 of 2^32, 2^63 - 1 and -2^63 are 4, 0 and 6.
  tn_tensor seven = range(0, 7, 1);
  auto rolled = [&](int64_t shift) { return integers(tn_roll(cpu, seven, &shift, 1, &axis, 1)); };
  CHECK(rolled(kFar) == Sizes{3, 4, 5, 6, 0, 1, 2});
  CHECK(rolled(INT64_MAX) == Sizes{0, 1, 2, 3, 4, 5, 6});
  CHECK(rolled(INT64_MIN) == Sizes{1, 2, 3, 4, 5, 6, 0});
  CHECK(integers(sliced(seven, 2, INT64_MAX, kFar + 1)) == Sizes{2});

  // A view of a range, or of a broadcast, needs no memory for the whole.
  tn_tensor all = range(0, 4 * kFar, 1);
  CHECK(integers(tn_select(cpu, all, axis, kFar + 5)) == Sizes{kFar + 5});
  CHECK(integers(tn_narrow(cpu, all, axis, kFar - 1, 2)) == Sizes{kFar - 1, kFar});
  CHECK(integers(sliced(all, 1, 3 * kFar, kFar + 1)) == Sizes{1, kFar + 2, 2 * kFar + 3});
  CHECK(integers(sliced(all, -1, 0, -2 * kFar)) == Sizes{4 * kFar - 1, 2 * kFar - 1});
  const int64_t tall[] = {kFar + 1, 7};
  tn_tensor rows = tn_broadcast_to(cpu, seven, tall, 2);
  CHECK(integers(tn_select(cpu, rows, axis, kFar)) == integers(seven));
  CHECK(integers(tn_shape_of(cpu, rows, axis)) == Sizes{kFar + 1});
}

TEST_CASE_FIXTURE(OnCpu,
                  "an array has at most 2^26 entries, einsum 128 operands, and a payload 1 MiB") {
  tn_tensor x = pair(cpu);
  check_refusal(TN_LIMIT_EXCEEDED, "67108864", [&] { return tn_eval(&x, (1 << 26) + 1); });
  const std::vector<tn_tensor> operands(129, x);
  check_refusal(TN_LIMIT_EXCEEDED, "128", [&] { return tn_einsum(cpu, operands.data(), 129, ""); });
  Identity identity(cpu);
  const std::vector<char> payload((1 << 20) + 1);
  tn_tensor y = 0;
  auto apply = [&](size_t bytes) {
    return tn_custom_apply(cpu, identity.family, &x, 1, payload.data(), bytes, &y, 1);
  };
  check_refusal(TN_LIMIT_EXCEEDED, "1 MiB", [&] { return apply(payload.size()); });
  must(apply(payload.size() - 1));
}

TEST_CASE_FIXTURE(OnCpu,
                  "a file is refused by its header's length, or by the memory limit, unread") {
  Scratch scratch;
  const std::string path = scratch.path("sparse");
  auto write_sparse = [&](const std::string& start, uint64_t header_bytes, off_t data_bytes) {
    write_file(path, std::string(reinterpret_cast<char*>(&header_bytes), 8) + start);
    REQUIRE(truncate(path.c_str(), 8 + static_cast<off_t>(header_bytes) + data_bytes) == 0);
  };
  auto load = [&] { return tn_store_load(cpu, path.c_str()); };
  write_sparse("{", 100'000'001, 0);
  check_refusal(TN_FILE_ERROR, "100 MB", load);

  write_file(path,
             std::string("\x93NUMPY\x02\x00\x01\x00\x10\x00", 12) + std::string(2 << 20, ' '));
  check_refusal(TN_FILE_ERROR, "1 MiB", [&] { return tn_npy_load(cpu, path.c_str()); });

  const std::string header =
      R"({"w":{"dtype":"U8","shape":[200000000],"data_offsets":[0,200000000]}})";
  write_sparse(header, header.size(), 10);
  check_refusal(TN_FILE_ERROR, "cut short", load);
  write_sparse(header, header.size(), 200'000'000);
  must(tn_set_option(cpu, TN_OPTION_MEMORY_LIMIT, 1'000'000));
  check_refusal(TN_OUT_OF_MEMORY, "limit of 1000000", load);
}

// In a child, because expressions are never freed.
TEST_CASE("a process has at most 2^20 dimension expressions" *
          doctest::skip(kSanitized && length(0, 1) == 0)) {
  CHECK(status_of(start_child([] {
          int64_t symbol = 0;
          int64_t sum = 0;
          tn_symbol("many", &symbol);
          int64_t made = 0;
          tn_error error = 0;
          while (made <= 1 << 20 && (error = tn_dim_add(symbol, made + 1, &sum)) == 0) ++made;
          bool names_limit = std::strstr(tn_error_message(error), "1048576") != nullptr;
          bool old_ones_work = tn_dim_add(symbol, 1, &sum) == 0;
          return code_of(error) == TN_LIMIT_EXCEEDED && names_limit && old_ones_work;
        })) == 0);
}

TEST_CASE_FIXTURE(OnCpu, "the limits that can be set start as the manual says") {
  CHECK(tn_get_option(cpu, TN_OPTION_MEMORY_LIMIT) == 0);
  CHECK(tn_get_option(cpu, TN_OPTION_PENDING_NODES) == 4096);
  CHECK(tn_get_option(cpu, TN_OPTION_PENDING_BYTES) == 256 << 20);
  CHECK(tn_get_option(cpu, TN_OPTION_CACHE_ENTRIES) == 256);
  CHECK(tn_get_option(cpu, TN_OPTION_CACHE_BYTES) == 256 << 20);
  CHECK(tn_get_option(cpu, TN_OPTION_PACKED_ENTRIES) == 4096);
  CHECK(tn_get_option(cpu, TN_OPTION_PACKED_BYTES) == int64_t{4} << 30);
  CHECK(tn_get_option(cpu, TN_OPTION_CUSTOM_ENTRIES) == 256);
  CHECK(tn_get_option(cpu, TN_OPTION_CUSTOM_BYTES) == 256 << 20);
  CHECK(tn_get_option(cpu, TN_OPTION_POOL_LIMIT) == 1 << 30);
}

}  // namespace
}  // namespace tenon::testing
