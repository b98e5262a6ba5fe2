// Instructions in which threads cooperate: barriers, shuffles, votes, reductions and mma. Those of
// a warp take the mask of the lanes that must meet as their first source.
#include <cmath>

#include "interpreter/decoder.h"

namespace simulator {
namespace {

enum Shuffle : uint8_t { kUp, kDown, kButterfly, kIndexed };

// Rows: the value, whether it came from within range, the lanes, and PTX's a, b and c.
void shuffle(Warp& warp, const Instruction& instruction, Mask active) {
  const auto row = [&](int index) { return warp.row<uint32_t>(instruction.rows[index]); };
  Lanes<uint32_t> values;
  Lanes<uint32_t> in_range;
  for (int lane = 0; lane < kLanes; ++lane) {
    const int b = static_cast<int>(row(4)[lane] % kLanes);
    const int segment = static_cast<int>(row(5)[lane] >> 8 & 31);
    const int bound = (lane & segment) | (static_cast<int>(row(5)[lane] & 31) & ~segment);
    const int wanted = std::array{lane - b, lane + b, lane ^ b,
                                  (lane & segment) | (b & ~segment)}[instruction.mode];
    const bool is_valid = instruction.mode == kUp ? wanted >= bound : wanted <= bound;
    const int source = is_valid ? wanted : lane;
    in_range[lane] = is_valid ? 1 : 0;
    // What an absent lane gives is undefined, so it is a NaN.
    values[lane] = (active & row(2)[lane] & kLaneBits[source]) != 0 ? row(3)[source] : UINT32_MAX;
  }
  warp.commit(instruction.rows[0], values, active);
  warp.commit(instruction.rows[1], in_range, active);
}

enum Gathering : uint8_t {
  kAll,
  kAny,
  kUniform,
  kBallot,
  kMatch,
  kSum,
  kMinimum,
  kMaximum,
  kBitAnd,
  kBitOr,
  kBitXor
};

// What a lane learns from the values of `lanes`. They are extended, so that signs need no care.
int64_t gathered(int kind, const int64_t* values, Mask lanes, int64_t own) {
  Mask chosen = 0;
  int64_t result = kind == kSum || kind == kBitXor ? 0 : own;
  for_each_lane(lanes, [&](int lane) {
    const int64_t value = values[lane];
    if (kind == kMatch ? value == own : value != 0) chosen |= kLaneBits[lane];
    if (kind == kSum) result += value;
    if (kind == kMinimum) result = std::min(result, value);
    if (kind == kMaximum) result = std::max(result, value);
    if (kind == kBitAnd) result &= value;
    if (kind == kBitOr) result |= value;
    if (kind == kBitXor) result ^= value;
  });
  if (kind == kAll) return chosen == lanes ? 1 : 0;
  if (kind == kAny) return chosen != 0 ? 1 : 0;
  if (kind == kUniform) return chosen == 0 || chosen == lanes ? 1 : 0;
  return kind == kBallot || kind == kMatch ? chosen : result;
}

// Rows: the result, the lanes, and the value.
void gather(Warp& warp, const Instruction& instruction, Mask active) {
  const Mask* members = warp.row<Mask>(instruction.rows[1]);
  const auto* values = reinterpret_cast<const int64_t*>(warp.row<int64_t>(instruction.rows[2]));
  Lanes<uint32_t> results{};
  int previous = -1;
  for_each_lane(active, [&](int lane) {
    const bool is_same =
        previous >= 0 && members[lane] == members[previous] && instruction.mode != kMatch;
    results[lane] = is_same
                        ? results[previous]
                        : gathered(instruction.mode, values, members[lane] & active, values[lane]);
    previous = lane;
  });
  warp.commit(instruction.rows[0], results, active);
}

// Tensor cores ignore the low 13 bits of an operand, and round their sums toward zero.
double tensor_operand(uint32_t bits) { return from_stored<float>(bits & 0xFFFFE000); }

uint32_t tensor_result(double sum) {
  const auto nearest = static_cast<float>(sum);
  const bool went_away = std::abs(nearest) > std::abs(sum) && std::abs(nearest) != INFINITY;
  return to_stored(canonical(nearest)) - (went_away ? 1 : 0);
}

// m16n8k8 in TF32. Rows: four of D, the lanes, four of A, two of B, and four of C.
void multiply_matrices(Warp& warp, const Instruction& instruction, Mask active) {
  if (active != kAllLanes) fail(CUDA_ERROR_ILLEGAL_INSTRUCTION, "mma needs the whole warp");
  const auto row = [&](int index) { return warp.row<uint32_t>(instruction.rows[index]); };
  // With g = lane / 4 and t = lane % 4, register i holds A(g + i % 2 * 8, t + i / 2 * 4),
  // B(t + i * 4, g), and C(g + i / 2 * 8, 2 * t + i % 2). B is rearranged so that loops over t
  // vectorise.
  double a[4][kLanes];
  double b[2][8][4];
  for (int i = 0; i < 4; ++i)
    std::transform(row(5 + i), row(5 + i) + kLanes, a[i],
                   [](uint32_t bits) { return tensor_operand(bits); });
  for (int i = 0; i < 2; ++i) {
    for (uint32_t lane = 0; lane < kLanes; ++lane) {
      b[lane / 4 % 2][lane % 4 + i * 4][lane / 8] = tensor_operand(row(9 + i)[lane]);
    }
  }
  double sums[4][kLanes];
  for (int i = 0; i < 4; ++i) {
    const uint32_t* c = row(11 + i);
    for (int g = 0; g < 8; ++g) {
#pragma omp simd simdlen(4)
      for (int t = 0; t < 4; ++t) {
        double sum = from_stored<float>(c[g * 4 + t]);
#pragma GCC unroll 8
        for (int k = 0; k < 8; ++k) sum += a[i / 2 + k / 4 * 2][g * 4 + k % 4] * b[i % 2][k][t];
        sums[i][g * 4 + t] = sum;
      }
    }
  }
  for (int i = 0; i < 4; ++i) {
    uint32_t* d = row(i);
    for (int lane = 0; lane < kLanes; ++lane) d[lane] = tensor_result(sums[i][lane]);
  }
}

void meet(Decoder& decoder, Handler run, int mode, const std::vector<Row>& results,
          const std::vector<Row>& sources) {
  if (mode < 0 || !decoder.take("sync")) decoder.refuse();
  Instruction& step = decoder.builder.emit(run, results, sources);
  step.control = Control::kMeeting;
  step.mode = mode;
}

void decode_shuffle(Decoder& decoder) {
  const Type type = decoder.take_type();
  std::vector<Row> results = decoder.temporaries(2, type);
  meet(decoder, shuffle, decoder.take_one_of({"up", "down", "bfly", "idx"}), results,
       {decoder.read(4, kWord), decoder.read(1, kWord), decoder.read(2, kWord),
        decoder.read(3, kWord)});
  if (decoder.operand(0).kind != Operand::kList) results.pop_back();
  decoder.write_all(results, type);
}

void decode_gather(Decoder& decoder) {
  Builder& builder = decoder.builder;
  const Type type = decoder.take_type();
  int kind = decoder.take_one_of(
      {"all", "any", "uni", "ballot", "", "add", "min", "max", "and", "or", "xor"});
  if (decoder.opcode() == "match") kind = kind == kAny ? kMatch : -1;
  if (type.is_floating()) decoder.refuse();
  Row value = decoder.read(1, type);
  value = type.kind == Type::kSigned ? builder.dense([](int32_t x) -> int64_t { return x; }, value)
                                     : builder.resized(value, true);
  const Row result = builder.temporary(false);
  meet(decoder, gather, kind, {result}, {decoder.read(2, kWord), value});
  decoder.write(result, kWord);
}

void decode_matrix_product(Decoder& decoder) {
  Builder& builder = decoder.builder;
  for (const char* modifier : {"aligned", "m16n8k8", "row", "col", "f32", "tf32"}) {
    if (!decoder.take(modifier)) decoder.refuse();
  }
  std::vector<Row> sources = {builder.constant(kAllLanes)};
  for (size_t index : {1, 2, 3}) {
    for (const Operand& item : decoder.items(index, index == 2 ? 2 : 4)) {
      sources.push_back(decoder.read(item, kWord));
    }
  }
  const std::vector<Row> results = decoder.temporaries(4, kWord);
  meet(decoder, multiply_matrices, 0, results, sources);
  decoder.write_all(results, kWord);
}

void cast_votes(Warp& warp, const Instruction& instruction, Mask active) {
  warp.block->arriving.threads += std::popcount(active);
  warp.block->arriving.ayes += std::popcount(active & warp.lanes_where(instruction.rows[0]));
}

// The modes are those of bar.red: popc, and, or.
void count_votes(Warp& warp, const Instruction& instruction, Mask active) {
  const auto [threads, ayes] = warp.block->passed;
  const std::array<uint32_t, 3> answers = {ayes, ayes == threads ? 1U : 0U, ayes != 0 ? 1U : 0U};
  warp.broadcast(instruction.rows[0], answers[instruction.mode], active);
}

// Barriers for part of a block, which give a count of threads, are unknown.
void decode_barrier(Decoder& decoder) {
  Builder& builder = decoder.builder;
  if (decoder.take("warp")) {
    const Handler order = [](Warp& warp, const Instruction&, Mask) {
      warp.block->shared.pass_warp_barrier(warp.index);
    };
    return meet(decoder, order, 0, {}, {decoder.read(0, kWord)});
  }
  decoder.take("cta");
  decoder.take("aligned");
  if (decoder.take("sync") && decoder.operand_count() == 1) {
    builder.emit(nullptr, {}, {}).control = Control::kBarrier;
    return;
  }
  const int mode = decoder.take_one_of({"popc", "and", "or"});
  if (!decoder.take("red") || mode < 0 || decoder.operand_count() != 3) decoder.refuse();
  builder.emit(cast_votes, {}, {decoder.read(2, kPredicate)});
  builder.emit(nullptr, {}, {}).control = Control::kBarrier;
  const Row result = builder.temporary(false);
  builder.emit(count_votes, {result}, {}).mode = mode;
  decoder.write(result, decoder.take_type());
}

void decode_active_mask(Decoder& decoder) {
  const Row result = decoder.builder.temporary(false);
  const Handler run = [](Warp& warp, const Instruction& instruction, Mask active) {
    warp.broadcast(instruction.rows[0], active, active);
  };
  decoder.builder.emit(run, {result}, {});
  decoder.write(result, decoder.take_type());
}

}  // namespace

bool decode_collective(Decoder& decoder) {
  const std::string_view opcode = decoder.opcode();
  if (opcode == "bar" || opcode == "barrier") {
    decode_barrier(decoder);
  } else if (opcode == "shfl") {
    decode_shuffle(decoder);
  } else if (opcode == "vote" || opcode == "match" || opcode == "redux") {
    decode_gather(decoder);
  } else if (opcode == "mma") {
    decode_matrix_product(decoder);
  } else if (opcode == "activemask") {
    decode_active_mask(decoder);
  } else {
    return false;
  }
  return true;
}

}  // namespace simulator
