#include "interpreter/builder.h"

namespace simulator {
namespace {

// The last use of a register that keeps its row throughout.
constexpr uint32_t kForever = UINT32_MAX;

// Numbers the runs of steps that are entered only at their start, and gives each step's number.
std::vector<uint32_t> basic_blocks(const std::vector<Instruction>& code) {
  std::vector<uint32_t> blocks(code.size() + 1);
  for (size_t i = 0; i < code.size(); ++i) {
    if (code[i].control == Control::kBranch) blocks[code[i].offset] = 1;
  }
  for (size_t i = 1; i < blocks.size(); ++i) blocks[i] += blocks[i - 1];
  return blocks;
}

}  // namespace

Builder::Builder(Kernel& kernel) : kernel_(kernel) { add(Register::kPreset, true); }

Row Builder::add(Register::Kind kind, bool is_wide) {
  registers_.push_back({kind, is_wide});
  return registers_.size() - 1;
}

Row Builder::variable(bool is_wide) { return add(Register::kVariable, is_wide); }
Row Builder::temporary(bool is_wide) { return add(Register::kTemporary, is_wide); }

Row Builder::constant(uint64_t value, bool is_wide) {
  Row& row = constants_[{value, is_wide}];
  if (row == 0) row = add(Register::kPreset, is_wide);
  return row;
}

Row Builder::special(Special which) {
  Row& row = kernel_.specials[which];
  if (row == 0) row = add(Register::kPreset, false);
  return row;
}

Row Builder::resized(Row row, bool wide) {
  if (is_wide(row) == wide) return row;
  if (wide) return dense([](uint32_t a) -> uint64_t { return a; }, row);
  return dense([](uint64_t a) -> uint32_t { return a; }, row);
}

void Builder::begin_instruction(int line, Row guard, bool guard_is_negated) {
  current_.line = line;
  current_.guard = guard;
  current_.guard_is_negated = guard_is_negated;
}

Instruction& Builder::emit(Handler run, const std::vector<Row>& results,
                           const std::vector<Row>& sources) {
  if (results.size() + sources.size() > current_.rows.size()) {
    fail(CUDA_ERROR_INVALID_PTX, "too many operands");
  }
  for (Row row : results) registers_[row].definition = position();
  for (Row row : sources) registers_[row].is_read = true;
  Instruction& instruction = kernel_.code.emplace_back(current_);
  instruction.run = run;
  instruction.results = results.size();
  std::copy(sources.begin(), sources.end(),
            std::copy(results.begin(), results.end(), instruction.rows.begin()));
  return instruction;
}

Row Builder::emit_function(Handler run, std::span<const bool> wide, std::span<const Row> sources) {
  std::vector<Row> fitted(sources.size());
  for (size_t i = 0; i < sources.size(); ++i) fitted[i] = resized(sources[i], wide[i + 1]);
  const Row result = temporary(wide[0]);
  emit(run, {result}, fitted);
  return result;
}

void Builder::move(Row to, Row from) {
  from = resized(from, is_wide(to));
  if (registers_[from].kind != Register::kTemporary || registers_[from].is_read) {
    from = is_wide(to) ? dense([](uint64_t a) { return a; }, from)
                       : dense([](uint32_t a) { return a; }, from);
  }
  Instruction& maker = kernel_.code[registers_[from].definition];
  std::replace(maker.rows.begin(), maker.rows.begin() + maker.results, from, to);
}

// A register can hand its row on if it is set before it is read and lives within one basic block.
std::vector<uint32_t> Builder::last_uses() const {
  const std::vector<uint32_t> blocks = basic_blocks(kernel_.code);
  std::vector<uint32_t> last(registers_.size(), kForever);
  std::vector<bool> seen(registers_.size());
  for (uint32_t step = 0; step < position(); ++step) {
    const Instruction& instruction = kernel_.code[step];
    const auto use = [&](Row row, bool defines) {
      if (!seen[row]) {
        last[row] = defines ? step : kForever;
      } else if (last[row] != kForever) {
        last[row] = blocks[last[row]] == blocks[step] ? step : kForever;
      }
      seen[row] = true;
    };
    use(instruction.guard, false);
    // Sources first: they are read before the results are written.
    for (size_t i = instruction.rows.size(); i-- > 0;) {
      const Row row = instruction.rows[i];
      const bool is_whole = instruction.guard == 0 || registers_[row].kind == Register::kTemporary;
      use(row, i < instruction.results && is_whole);
    }
  }
  return last;
}

// PTX has a fresh register for nearly every value. Reusing rows keeps a warp in the host's cache.
std::vector<Row> Builder::pack_registers() {
  std::vector<uint32_t> last = last_uses();
  std::vector<Row> rows(registers_.size());
  std::array<std::vector<Row>, 2> spare;
  kernel_.row_count = 2;
  for (uint32_t step = 0; step < position(); ++step) {
    Instruction& instruction = kernel_.code[step];
    std::vector<Row> ending;
    const auto place = [&](Row& row) {
      std::vector<Row>& fitting = spare[is_wide(row) ? 1 : 0];
      if (row != 0 && rows[row] == 0 && last[row] != kForever && !fitting.empty()) {
        rows[row] = fitting.back();
        fitting.pop_back();
      } else if (row != 0 && rows[row] == 0) {
        rows[row] = kernel_.row_count;
        kernel_.row_count += is_wide(row) ? 2 : 1;
      }
      if (last[row] == step) {
        ending.push_back(row);
        last[row] = kForever;
      }
      row = rows[row];
    };
    place(instruction.guard);
    for (Row& row : instruction.rows) place(row);
    for (Row row : ending) spare[is_wide(row) ? 1 : 0].push_back(rows[row]);
  }
  return rows;
}

// A loop runs from a branch's target to the last branch back to it.
void Builder::measure_loops() {
  std::map<int32_t, int32_t> loops;
  const std::vector<Instruction>& code = kernel_.code;
  for (uint32_t step = 0; step < code.size(); ++step) {
    if (code[step].control == Control::kBranch && code[step].offset <= step) {
      loops[static_cast<int32_t>(code[step].offset)] = static_cast<int32_t>(step);
    }
  }
  for (const auto& [first, last] : loops) {
    for (int32_t step = first; step <= last; ++step) ++kernel_.sites[code[step].site].loop_depth;
  }
}

void Builder::trim_loads() {
  const auto is_read = [&](Row row) { return registers_[row].is_read; };
  for (Instruction& load : kernel_.code) {
    const auto results = std::span(load.rows).first(load.results);
    if (load.element_bytes == 0 || std::none_of(results.begin(), results.end(), is_read)) continue;
    const auto before = std::find_if(results.begin(), results.end(), is_read) - results.begin();
    const auto after = std::find_if(results.rbegin(), results.rend(), is_read) - results.rbegin();
    load.unused_before = before * load.element_bytes;
    load.unused_after = after * load.element_bytes;
    if (load.site != 0 && before + after != 0) {
      kernel_.shared_granule = std::min<uint32_t>(kernel_.shared_granule, load.element_bytes);
    }
  }
}

void Builder::finish() {
  trim_loads();
  measure_loops();
  const std::vector<Row> rows = pack_registers();
  for (const auto& [constant, row] : constants_) {
    if (rows[row] != 0) kernel_.constants.push_back({rows[row], constant.second, constant.first});
  }
  for (Row& row : kernel_.specials) row = rows[row];
}

}  // namespace simulator
