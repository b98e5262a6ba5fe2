// Builds a kernel's code out of steps on virtual registers, and then packs those into rows.
#pragma once

#include <map>
#include <span>
#include <utility>
#include <vector>

#include "interpreter/kernel.h"
#include "interpreter/warp.h"

namespace simulator {

// Turns a function of one lane's values into a handler. A dense one computes every lane, in a loop
// that vectorises, and so must accept any bits. The other kind visits only the active lanes.
template <class Function, class = decltype(&Function::operator())>
struct LaneFunction;

template <class Function, class Result, class... Arguments>
struct LaneFunction<Function, Result (Function::*)(Arguments...) const> {
  static constexpr std::array<bool, sizeof...(Arguments) + 1> kWide = {sizeof(Result) == 8,
                                                                       sizeof(Arguments) == 8 ...};

  template <bool kDense>
  static void run(Warp& warp, const Instruction& instruction, Mask active) {
    [&]<size_t... kIndex>(std::index_sequence<kIndex...>) {
      evaluate<kDense>(warp, instruction.rows[0], active,
                       warp.row<Arguments>(instruction.rows[kIndex + 1])...);
    }
    (std::index_sequence_for<Arguments...>());
  }

  template <bool kDense>
  static void evaluate(Warp& warp, Row result, Mask active, const Stored<Arguments>*... sources) {
    if constexpr (kDense) {
      Lanes<Stored<Result>> aside;
      Stored<Result>* values = active == kAllLanes ? warp.row<Result>(result) : aside.data();
// The result may be a source, but lane for lane.
#pragma omp simd
      for (int lane = 0; lane < kLanes; ++lane) {
        values[lane] = to_stored(Function()(from_stored<Arguments>(sources[lane])...));
      }
      if (active != kAllLanes) warp.commit(result, aside, active);
    } else {
      for (Stored<Result>* values = warp.row<Result>(result); active != 0; active &= active - 1) {
        const int lane = std::countr_zero(active);
        values[lane] = to_stored(Function()(from_stored<Arguments>(sources[lane])...));
      }
    }
  }
};

class Builder {
 public:
  explicit Builder(Kernel& kernel);

  Kernel& kernel() { return kernel_; }
  uint32_t position() const { return kernel_.code.size(); }

  Row variable(bool is_wide);
  // Lives within one PTX instruction.
  Row temporary(bool is_wide);
  Row constant(uint64_t value, bool is_wide = false);
  Row special(Special which);
  bool is_wide(Row row) const { return registers_[row].is_wide; }
  // The value in a register of the given width: cut short, or extended with zeros.
  Row resized(Row row, bool is_wide);

  // The steps that follow belong to this PTX instruction.
  void begin_instruction(int line, Row guard, bool guard_is_negated);
  // The reference is valid until the next step.
  Instruction& emit(Handler run, const std::vector<Row>& results, const std::vector<Row>& sources);
  // Where it can, this has the step that made `from` write `to` instead. So no step after that one
  // may need the old value of `to`.
  void move(Row to, Row from);

  // Each emits a step that applies a lambda without captures to its sources, and returns the
  // result.
  template <class Function, class... Rows>
  Row dense(Function /*function*/, Rows... sources) {
    return compute<Function, true>(sources...);
  }
  template <class Function, class... Rows>
  Row sparse(Function /*function*/, Rows... sources) {
    return compute<Function, false>(sources...);
  }

  // Call once every branch has its target.
  void finish();

 private:
  struct Register {
    enum Kind : uint8_t { kVariable, kTemporary, kPreset };
    Kind kind;
    bool is_wide;
    bool is_read = false;
    uint32_t definition = 0;  // The step that last wrote it.
  };

  template <class Function, bool kDense, class... Rows>
  Row compute(Rows... sources) {
    using Lane = LaneFunction<Function>;
    static_assert(Lane::kWide.size() == sizeof...(Rows) + 1);
    const std::array<Row, sizeof...(Rows)> rows{sources...};
    return emit_function(&Lane::template run<kDense>, Lane::kWide, rows);
  }

  Row emit_function(Handler run, std::span<const bool> wide, std::span<const Row> sources);
  Row add(Register::Kind kind, bool is_wide);
  std::vector<uint32_t> last_uses() const;
  std::vector<Row> pack_registers();
  void measure_loops();
  void trim_loads();

  Kernel& kernel_;
  std::vector<Register> registers_;
  std::map<std::pair<uint64_t, bool>, Row> constants_;
  Instruction current_;
};

}  // namespace simulator
