// Instructions that use memory: loads, stores, atomics, cp.async and ldmatrix.
#include "interpreter/address.h"
#include "interpreter/decoder.h"

namespace simulator {
namespace {

template <class T>
T read_at(const std::byte* pointer) {
  T value;
  std::memcpy(&value, pointer, sizeof value);
  return value;
}

// Rows: the elements, then the address.
template <class T>
void load(Warp& warp, const Instruction& instruction, Mask active) {
  const uint32_t count = instruction.count;
  const Lanes<std::byte*> pointers =
      locate(warp, instruction, instruction.rows[count], active, count * sizeof(T), Access::kRead);
  const uint32_t first = instruction.unused_before / sizeof(T);
  for (uint32_t i = 0; first + i < count - instruction.unused_after / sizeof(T); ++i) {
    Stored<T>* values = warp.row<T>(instruction.rows[first + i]);
    const auto take = [&](int lane) {
      values[lane] = to_stored(read_at<T>(pointers[lane] + i * sizeof(T)));
    };
    if (active == kAllLanes) {
#pragma GCC unroll 8
      for (int lane = 0; lane < kLanes; ++lane) take(lane);
    } else {
      for_each_lane(active, take);
    }
  }
}

// For a parameter at a fixed offset, which has been checked.
template <class T>
void load_parameter(Warp& warp, const Instruction& instruction, Mask active) {
  const std::byte* first = &warp.block->launch.parameters[instruction.offset];
  for (uint32_t i = 0; i < instruction.count; ++i) {
    warp.broadcast(instruction.rows[i], to_stored(read_at<T>(first + i * sizeof(T))), active);
  }
}

// Rows: the address, then the elements.
template <class T>
void store(Warp& warp, const Instruction& instruction, Mask active) {
  const Lanes<std::byte*> pointers = locate(warp, instruction, instruction.rows[0], active,
                                            instruction.count * sizeof(T), Access::kWrite);
  for (uint32_t i = 0; i < instruction.count; ++i) {
    const Stored<T>* values = warp.row<T>(instruction.rows[i + 1]);
    for_each_lane(active, [&](int lane) {
      std::memcpy(pointers[lane] + i * sizeof(T), &values[lane], sizeof(T));
    });
  }
}

enum Atomic : uint8_t {
  kAdd,
  kMin,
  kMax,
  kAnd,
  kOr,
  kXor,
  kExchange,
  kSwapIf,
  kIncrement,
  kDecrement
};

template <class T>
T updated(int operation, T old, T a, T b) {
  switch (operation) {
    case kAdd:
      return static_cast<uint64_t>(old) + static_cast<uint64_t>(a);
    case kMin:
      return std::min(old, a);
    case kMax:
      return std::max(old, a);
    case kAnd:
      return old & a;
    case kOr:
      return old | a;
    case kXor:
      return old ^ a;
    case kExchange:
      return a;
    case kSwapIf:
      return old == a ? b : old;
    case kIncrement:
      return old >= a ? 0 : old + 1;
    default:
      return old == 0 || old > a ? a : old - 1;
  }
}

// Rows: the old value, the address, and two operands.
template <class T>
void update(Warp& warp, const Instruction& instruction, Mask active) {
  const auto& rows = instruction.rows;
  const Lanes<std::byte*> pointers =
      locate(warp, instruction, rows[1], active, sizeof(T), Access::kUpdate);
  for_each_lane(active, [&](int lane) {
    const T old = read_at<T>(pointers[lane]);
    const T value =
        updated<T>(instruction.mode, old, warp.row<T>(rows[2])[lane], warp.row<T>(rows[3])[lane]);
    std::memcpy(pointers[lane], &value, sizeof value);
    warp.row<T>(rows[0])[lane] = to_stored(old);
  });
}

// Rows: the shared address, the global one, and how many bytes to read. The rest become zero. The
// bytes move now, but any access to them before the wait is a race.
void begin_copies(Warp& warp, const Instruction& instruction, Mask active) {
  const auto& rows = instruction.rows;
  const uint32_t bytes = instruction.count;
  Block& block = *warp.block;
  const Lanes<std::byte*> pointers =
      locate(warp, instruction, rows[0], active, bytes, Access::kWrite);
  blame_each_lane(active, [&](int lane) {
    const uint64_t source = warp.row<uint64_t>(rows[1])[lane];
    const uint32_t present = warp.row<uint32_t>(rows[2])[lane];
    if (present > bytes)
      fail(CUDA_ERROR_ILLEGAL_INSTRUCTION, "a source of %u bytes is too long", present);
    if (present != 0) {
      check_alignment(source, bytes);
      std::memcpy(pointers[lane], block.memory.access(source, present, Access::kRead), present);
    }
    if (present != bytes) std::memset(pointers[lane] + present, 0, bytes - present);
    const auto offset = static_cast<uint32_t>(pointers[lane] - block.shared.data());
    block.shared.begin_copy(offset, bytes);
    warp.copies[lane].pending.push_back({offset, bytes, warp.copies[lane].groups});
  });
}

void commit_copies(Warp& warp, const Instruction& /*instruction*/, Mask active) {
  for_each_lane(active, [&](int lane) { ++warp.copies[lane].groups; });
}

// Ends all but the newest `offset` groups.
void await_copies(Warp& warp, const Instruction& instruction, Mask active) {
  for_each_lane(active, [&](int lane) {
    Warp::Copies& copies = warp.copies[lane];
    auto copy = copies.pending.begin();
    for (; copy != copies.pending.end() && copy->group + instruction.offset < copies.groups;
         ++copy) {
      warp.block->shared.end_copy(warp.index * kLanes + lane, copy->offset, copy->bytes);
    }
    copies.pending.erase(copies.pending.begin(), copy);
  });
}

// Rows: a fragment of each 8 x 8 matrix of 16-bit elements, the lanes, and the address. Eight lanes
// point to the rows of each matrix. The mode says whether to transpose.
void load_matrices(Warp& warp, const Instruction& instruction, Mask active) {
  if (active != kAllLanes) fail(CUDA_ERROR_ILLEGAL_INSTRUCTION, "ldmatrix needs the whole warp");
  const int count = instruction.count;
  const Lanes<std::byte*> rows = locate(warp, instruction, instruction.rows[count + 1],
                                        kAllLanes >> (kLanes - 8 * count), 16, Access::kRead);
  for (int matrix = 0; matrix < count; ++matrix) {
    const auto element = [&](int row, int column) -> uint32_t {
      if (instruction.mode != 0) std::swap(row, column);
      return read_at<uint16_t>(rows[8 * matrix + row] + 2 * column);
    };
    uint32_t* values = warp.row<uint32_t>(instruction.rows[matrix]);
    for (int lane = 0; lane < kLanes; ++lane) {
      values[lane] = element(lane / 4, lane % 4 * 2) | element(lane / 4, lane % 4 * 2 + 1) << 16;
    }
  }
}

template <class Visit>
Handler with_element(Type type, Visit visit) {
  const bool is_signed = type.kind == Type::kSigned;
  if (type.bytes() == 8) return is_signed ? visit(int64_t{}) : visit(uint64_t{});
  if (type.bytes() == 4) return is_signed ? visit(int32_t{}) : visit(uint32_t{});
  if (type.bytes() == 2) return is_signed ? visit(int16_t{}) : visit(uint16_t{});
  return is_signed ? visit(int8_t{}) : visit(uint8_t{});
}

// Threads run one at a time, so neither caching nor ordering can be observed.
void take_hints(Decoder& decoder) {
  decoder.take_one_of({"ca", "cg", "cs", "lu", "cv", "wb", "wt"});
  decoder.take_one_of({"weak", "volatile", "relaxed", "acquire", "release", "acq_rel", "sc"});
  decoder.take_one_of({"cta", "gpu", "gl", "sys"});
  decoder.take_one_of({"L1::evict_first", "L1::evict_last", "L1::no_allocate"});
  decoder.take_one_of({"L2::64B", "L2::128B", "L2::256B"});
  decoder.take("nc");
}

struct Address {
  Space space;
  Row base;
  uint64_t offset;
  bool is_fixed;
};

Address take_address(Decoder& decoder, size_t index) {
  Builder& builder = decoder.builder;
  const Operand& operand = decoder.operand(index);
  Space space = decoder.take_space();
  const Symbol symbol = operand.name.empty() ? Symbol{space} : decoder.symbol(operand);
  if (symbol.space != Space::kRegister) space = symbol.space;
  const bool is_wide = space != Space::kShared;
  const Row base =
      symbol.row == 0 ? builder.constant(0, is_wide) : builder.resized(symbol.row, is_wide);
  return {space, base, symbol.address + operand.value, symbol.row == 0};
}

// Completes a step that accesses `count` elements, which come to `bytes` for each lane.
void describe(Decoder& decoder, Instruction& step, const Address& address, uint32_t count,
              uint32_t bytes) {
  Kernel& kernel = decoder.builder.kernel();
  step.space = address.space;
  step.offset = address.offset;
  step.count = count;
  if (address.space != Space::kShared && address.space != Space::kGeneric) return;
  step.site = kernel.sites.size();
  kernel.sites.push_back({step.line});
  kernel.shared_granule = std::min(kernel.shared_granule, bytes);
}

uint32_t take_vector_length(Decoder& decoder) {
  return 1 << (decoder.take_one_of({"v2", "v4", "v8"}) + 1);
}

void decode_load(Decoder& decoder) {
  Builder& builder = decoder.builder;
  const Type type = decoder.take_type();
  const uint32_t count = take_vector_length(decoder);
  const uint32_t bytes = count * type.bytes();
  const Address address = take_address(decoder, 1);
  const bool is_parameter = address.space == Space::kParameter && address.is_fixed &&
                            address.offset + bytes <= builder.kernel().parameter_bytes();
  const Handler run =
      with_element(type, [&]<class T>(T) { return is_parameter ? load_parameter<T> : load<T>; });
  const std::vector<Row> values = decoder.temporaries(count, type);
  Instruction& step = builder.emit(run, values, {address.base});
  step.element_bytes = type.bytes();
  describe(decoder, step, address, count, bytes);
  decoder.write_all(values, type);
}

void decode_store(Decoder& decoder) {
  const Type type = decoder.take_type();
  const uint32_t count = take_vector_length(decoder);
  const Address address = take_address(decoder, 0);
  std::vector<Row> sources = {address.base};
  for (const Operand& item : decoder.items(1, count)) sources.push_back(decoder.read(item, type));
  const Handler run = with_element(type, []<class T>(T) { return store<std::make_unsigned_t<T>>; });
  describe(decoder, decoder.builder.emit(run, {}, sources), address, count, count * type.bytes());
}

// Floating-point atomics stay unknown: their results depend on the order of the threads.
void decode_atomic(Decoder& decoder) {
  const Type type = decoder.take_type();
  const int operation =
      decoder.take_one_of({"add", "min", "max", "and", "or", "xor", "exch", "cas", "inc", "dec"});
  if (operation < 0 || type.is_floating()) decoder.refuse();
  const size_t first = decoder.opcode() == "atom" ? 1 : 0;
  const Address address = take_address(decoder, first);
  const Row a = decoder.read(first + 1, type);
  const Row b = operation == kSwapIf ? decoder.read(first + 2, type) : a;
  const Row old = decoder.builder.temporary(type.is_wide());
  Instruction& step = decoder.builder.emit(with_element(type, []<class T>(T) { return update<T>; }),
                                           {old}, {address.base, a, b});
  step.mode = operation;
  describe(decoder, step, address, 1, type.bytes());
  if (first == 1) decoder.write(old, type);
}

void decode_copy(Decoder& decoder) {
  Builder& builder = decoder.builder;
  const Address address = take_address(decoder, 0);
  const uint64_t bytes = decoder.operand(2).value;
  if (address.space != Space::kShared || !decoder.take("global")) decoder.refuse();
  if (bytes != 16 && (decoder.has("cg") || (bytes != 4 && bytes != 8))) decoder.refuse();
  const Row source = decoder.read(1, kAddress);
  Row present = decoder.read(decoder.operand_count() > 3 ? 3 : 2, kWord);
  if (decoder.operand_count() > 3 && decoder.is_predicate(decoder.operand(3))) {
    present = builder.dense([](uint32_t ignored, uint32_t all) { return ignored != 0 ? 0 : all; },
                            present, builder.constant(bytes));
  }
  describe(decoder, builder.emit(begin_copies, {}, {address.base, source, present}), address, bytes,
           bytes);
}

void decode_async(Decoder& decoder) {
  Builder& builder = decoder.builder;
  if (decoder.take("commit_group")) {
    builder.emit(commit_copies, {}, {});
  } else if (decoder.take("wait_group")) {
    builder.emit(await_copies, {}, {}).offset = decoder.operand(0).value;
  } else if (decoder.take("wait_all")) {
    builder.emit(commit_copies, {}, {});
    builder.emit(await_copies, {}, {});
  } else {
    decode_copy(decoder);
  }
}

void decode_load_matrices(Decoder& decoder) {
  Builder& builder = decoder.builder;
  const int size = decoder.take_one_of({"x1", "x2", "x4"});
  if (size < 0 || !decoder.take("sync") || !decoder.take("aligned") || !decoder.take("m8n8") ||
      !decoder.take("b16")) {
    decoder.refuse();
  }
  const Address address = take_address(decoder, 1);
  const std::vector<Row> values = decoder.temporaries(1 << size, kWord);
  Instruction& step =
      builder.emit(load_matrices, values, {builder.constant(kAllLanes), address.base});
  step.control = Control::kMeeting;
  step.mode = decoder.take("trans") ? 1 : 0;
  describe(decoder, step, address, values.size(), 16);
  decoder.write_all(values, kWord);
}

void decode_address_conversion(Decoder& decoder) {
  Builder& builder = decoder.builder;
  const uint64_t window = window_of(decoder.take_space());
  const Type type = decoder.take_type();
  const Row shift = builder.constant(decoder.take("to") ? -window : window, true);
  decoder.write(
      builder.dense([](uint64_t a, uint64_t b) { return a + b; }, decoder.read(1, type), shift),
      type);
}

void decode_space_test(Decoder& decoder) {
  Builder& builder = decoder.builder;
  const Row space = builder.constant(static_cast<uint64_t>(decoder.take_space()));
  decoder.write(
      builder.sparse([](uint64_t address, Space wanted) { return space_of(address) == wanted; },
                     decoder.read(1, kAddress), space),
      kPredicate);
}

}  // namespace

bool decode_access(Decoder& decoder) {
  const std::string_view opcode = decoder.opcode();
  if (opcode == "ld" || opcode == "ldu") {
    decode_load(decoder);
  } else if (opcode == "st") {
    decode_store(decoder);
  } else if (opcode == "atom" || opcode == "red") {
    decode_atomic(decoder);
  } else if (opcode == "cp" && decoder.take("async")) {
    decode_async(decoder);
  } else if (opcode == "ldmatrix") {
    decode_load_matrices(decoder);
  } else if (opcode == "cvta") {
    decode_address_conversion(decoder);
  } else if (opcode == "isspacep") {
    decode_space_test(decoder);
  } else if (opcode == "membar" || opcode == "fence") {
    decoder.builder.kernel().has_fence = true;
  } else {
    return false;
  }
  take_hints(decoder);
  return true;
}

}  // namespace simulator
