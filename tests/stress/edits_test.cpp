// Writing a row of a large variable costs the row, and changes all or nothing.
#include <array>
#include <atomic>
#include <cmath>

#include "support.h"

namespace tenon::testing {
namespace {

struct Table : OnCpu {
  static constexpr int64_t kRows = 4096;
  static constexpr int64_t kColumns = 256;
  static constexpr int64_t kBytes = kRows * kColumns * 4;

  using Write = std::function<tn_tensor(tn_scope, tn_tensor table, tn_tensor row)>;

  static tn_tensor number(tn_scope s, int64_t value) {
    const int64_t one = 1;
    return tn_from_host(s, TN_I64, &one, 1, &value, sizeof(value));
  }
  static tn_tensor shaped(tn_scope s, tn_tensor x, Dims shape) {
    return tn_reshape(s, x, shape.begin(), shape.size());
  }

  // Each leaves ones in a row of zeros.
  static tn_tensor put(tn_scope s, tn_tensor table, tn_tensor row) {
    return tn_put_along_axis(s, table, shaped(s, row, {1, 1}), filled(s, {1, kColumns}, 1), 0,
                             TN_SCATTER_SET);
  }
  static tn_tensor add_twice(tn_scope s, tn_tensor table, tn_tensor row) {
    std::array rows = {row, row};
    return tn_index_add(s, table, tn_concatenate(s, rows.data(), 2, 0),
                        filled(s, {2, kColumns}, 0.5), 0);
  }
  static tn_tensor update_slice(tn_scope s, tn_tensor table, tn_tensor row) {
    std::array starts = {row, number(s, 0)};
    return tn_dynamic_update_slice(s, table, filled(s, {1, kColumns}, 1),
                                   tn_concatenate(s, starts.data(), 2, 0));
  }
  static tn_tensor add_then_put(tn_scope s, tn_tensor table, tn_tensor row) {
    return put(s, add_twice(s, add_twice(s, table, row), row), row);
  }
  static tn_tensor add_reshaped(tn_scope s, tn_tensor table, tn_tensor row) {
    tn_tensor added = tn_index_add(s, shaped(s, table, {kRows, 2, kColumns / 2}), row,
                                   filled(s, {1, 2, kColumns / 2}, 1), 0);
    return shaped(s, added, {kRows, kColumns});
  }

  tn_tensor new_table() const {
    Within s(cpu);
    return tn_variable(cpu, filled(s, {kRows, kColumns}, 0), 0);
  }

  // Takes the row to write, and then one to look up in the new table.
  tn_program writer(const Write& write) const {
    Within s(cpu);
    const int64_t one = 1;
    std::array rows = {tn_placeholder(s, TN_I64, &one, 1), tn_placeholder(s, TN_I64, &one, 1)};
    tn_tensor written = write(s, table, rows[0]);
    tn_tensor found = tn_index_select(s, written, rows[1], 0);
    tn_updates updates = tn_updates_new(s);
    must(tn_updates_add(updates, table, written));
    return tn_compile(cpu, rows.data(), 2, &found, 1, updates);
  }
  tn_code insert(tn_program program, int64_t row, int64_t looked_up = 0) const {
    Within s(cpu);
    std::array rows = {number(s, row), number(s, looked_up)};
    tn_tensor found = 0;
    return code_of(tn_run(s, program, rows.data(), 2, &found, 1));
  }
  tn_code assign(const Write& write, int64_t row) const {
    Within s(cpu);
    return code_of(tn_assign(table, write(s, table, number(s, row))));
  }

  double rows_written() const {
    Within s(cpu);
    return value_of(tn_sum_all(s, table)) / kColumns;
  }
  int64_t bytes_beyond_table() const { return stat(TN_STAT_PEAK_BYTES) - kBytes; }

  tn_tensor table = new_table();
};

TEST_CASE_FIXTURE(Table, "a program writes a row in place, or not at all") {
  Write write;
  SUBCASE("put_along_axis") { write = put; }
  SUBCASE("index_add") { write = add_twice; }
  SUBCASE("dynamic_update_slice") { write = update_slice; }
  SUBCASE("one edit after another") { write = add_then_put; }
  SUBCASE("through a reshape") { write = add_reshaped; }
  tn_program program = writer(write);
  CHECK(insert(program, 3) == TN_OK);
  CHECK(insert(program, kRows) == TN_INDEX_OUT_OF_RANGE);
  CHECK(insert(program, 3, kRows) == TN_INDEX_OUT_OF_RANGE);
  CHECK(insert(program, 4, kRows) == TN_INDEX_OUT_OF_RANGE);
  CHECK(insert(program, 5) == TN_OK);
  CHECK(bytes_beyond_table() < kBytes / 100);
  CHECK(rows_written() == 2);
}

TEST_CASE_FIXTURE(Table, "an assignment writes a row in place, or not at all") {
  Write write;
  SUBCASE("put_along_axis") { write = put; }
  SUBCASE("index_add") { write = add_twice; }
  SUBCASE("dynamic_update_slice") { write = update_slice; }
  CHECK(assign(write, 3) == TN_OK);
  CHECK(assign(write, kRows) == TN_INDEX_OUT_OF_RANGE);
  CHECK(assign(write, 5) == TN_OK);
  CHECK(bytes_beyond_table() < kBytes / 100);
  CHECK(rows_written() == 2);
}

TEST_CASE_FIXTURE(Table, "a bad index into one variable leaves another's row as it was") {
  tn_tensor other = new_table();
  for (int64_t bad_one : {0, 1}) {
    Within s(cpu);
    tn_updates updates = tn_updates_new(s);
    must(tn_updates_add(updates, table, put(s, table, number(s, bad_one == 0 ? kRows : 1))));
    must(tn_updates_add(updates, other, put(s, other, number(s, bad_one == 1 ? kRows : 1))));
    CHECK(code_of(tn_apply(updates, nullptr, 0)) == TN_INDEX_OUT_OF_RANGE);
  }
  CHECK(rows_written() == 0);
  CHECK(value_of(tn_sum_all(cpu, other)) == 0);
}

TEST_CASE_FIXTURE(Table, "writing a row changes no tensor that was made from the variable") {
  tn_tensor earlier = 0;
  SUBCASE("a read") { earlier = tn_read(cpu, table); }
  SUBCASE("a pending result") { earlier = tn_neg(cpu, table); }
  SUBCASE("an earlier edit") {
    earlier = tn_index_add(cpu, table, number(cpu, 0), filled(cpu, {1, kColumns}, 0), 0);
    must(tn_assign(table, earlier));
  }
  CHECK(assign(put, 3) == TN_OK);
  CHECK(value_of(tn_sum_all(cpu, earlier)) == 0);
  CHECK(rows_written() == 1);
}

TEST_CASE_FIXTURE(Table, "an edit that another thread computes meanwhile is applied once") {
  constexpr int kTimes = 40;
  std::atomic<int> wrong = 0;
  for (int i = 0; i < kTimes; ++i) {
    Within s(cpu);
    tn_tensor edit = add_twice(s, table, number(s, 0));
    on_threads(2, [&](int thread) {
      if (thread == 1) wrong += code_of(tn_assign(table, edit));
      if (value_of(tn_amax_all(s, edit)) != i + 1) ++wrong;
    });
  }
  CHECK(wrong == 0);
  CHECK(rows_written() == kTimes);
}

TEST_CASE_FIXTURE(Table, "rows are written in place while others search, who see each whole") {
  constexpr int kInserts = 24;
  bool is_compiled = true;
  bool has_size_from_data = false;
  SUBCASE("by a program") {}
  SUBCASE("by assignments") { is_compiled = false; }
  SUBCASE("with a size from data") { has_size_from_data = true; }
  tn_program inserting = writer(update_slice);
  tn_program search = 0;
  {
    Within s(cpu);
    tn_tensor count = tn_placeholder(s, TN_F32, nullptr, 0);
    tn_tensor total =
        tn_sum_all(s, has_size_from_data ? tn_dynamic_truncate(s, table, count, 0) : table);
    search = tn_compile(cpu, &count, 1, &total, 1, 0);
    REQUIRE_EQ(tn_error_message(search), std::string());
  }
  std::atomic<int> searches = 0;
  std::atomic<int> writers = is_compiled ? 2 : 1;
  std::atomic<int> next_row = 0;
  std::atomic<int> wrong = 0;
  on_threads(8, [&, writer_count = writers.load()](int thread) {
    while (thread >= writer_count && writers > 0) {
      Within s(cpu);
      tn_tensor total = 0;
      tn_tensor count = filled(s, {}, kRows - 1);
      wrong += code_of(tn_run(s, search, &count, 1, &total, 1));
      if (static_cast<int64_t>(value_of(total)) % kColumns != 0) ++wrong;
      ++searches;
    }
    if (thread >= writer_count) return;
    for (int row = next_row++; row < kInserts; row = next_row++) {
      while (searches < 2 * row) std::this_thread::yield();
      wrong += is_compiled ? insert(inserting, row) : assign(update_slice, row);
    }
    --writers;
  });
  CHECK(wrong == 0);
  CHECK(bytes_beyond_table() < kBytes / 10);
  CHECK(rows_written() == kInserts);
}

TEST_CASE_FIXTURE(Table, "rows are written in panels while others multiply by the table") {
  constexpr int kInserts = 12;
  constexpr int64_t kQueries = 3;
  tn_program inserting = writer(update_slice);
  tn_tensor queries = filled(cpu, {kQueries, kColumns}, 1);
  tn_program search = 0;
  {
    Within s(cpu);
    const std::array shape = {kQueries, kColumns};
    tn_tensor given = tn_placeholder(s, TN_F32, shape.data(), 2);
    tn_tensor total = tn_sum_all(s, tn_linear(s, given, table, 0));
    search = tn_compile(cpu, &given, 1, &total, 1, 0);
  }
  auto rows_found = [&] {
    Within s(cpu);
    tn_tensor sum = 0;
    tn_release(tn_run(s, search, &queries, 1, &sum, 1));
    return value_of(sum) / (kQueries * kColumns);
  };
  for (int i = 0; i < 2; ++i) CHECK(rows_found() == 0);
  must(tn_set_option(cpu, TN_OPTION_MEMORY_LIMIT, stat(TN_STAT_TOTAL_BYTES) + kBytes / 2));

  std::atomic<int> searches = 0;
  std::atomic<int> wrong = 0;
  std::atomic<bool> is_writing = true;
  int64_t hits = stat(TN_STAT_PACKED_HITS);
  on_threads(4, [&](int thread) {
    for (; thread > 0 && is_writing; ++searches) {
      double rows = rows_found();
      wrong += rows != std::floor(rows);
    }
    if (thread > 0) return;
    for (int row = 0; row < kInserts; ++row) {
      while (searches < row) std::this_thread::yield();
      wrong += row % 2 == 0 ? insert(inserting, row) : assign(add_twice, row);
    }
    is_writing = false;
  });
  CHECK(wrong == 0);
  CHECK(stat(TN_STAT_PACKED_HITS) - hits == searches + kInserts);
  CHECK(rows_found() == kInserts);
}

}  // namespace
}  // namespace tenon::testing
