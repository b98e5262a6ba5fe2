#include "interpreter/decoder.h"

namespace simulator {
namespace {

uint64_t literal_bits(const Operand& literal, Type type) {
  if (type.kind == Type::kPredicate) return literal.value != 0 ? 1 : 0;
  if (literal.kind == Operand::kDouble && !type.is_wide()) {
    return to_stored(static_cast<float>(from_stored<double>(literal.value)));
  }
  if (literal.kind == Operand::kSingle && type.is_wide()) {
    return to_stored<double>(from_stored<float>(literal.value));
  }
  return literal.value;
}

}  // namespace

Decoder::Decoder(const Statement& statement, Names& names, Builder& builder)
    : builder(builder), statement_(statement), names_(names) {
  std::string_view rest = statement.name;
  for (size_t dot = rest.rfind('.'); dot != std::string::npos; dot = rest.rfind('.')) {
    modifiers_.insert(modifiers_.begin(), rest.substr(dot + 1));
    rest = rest.substr(0, dot);
  }
  opcode_ = rest;
}

bool Decoder::has_floating_type() const {
  return std::any_of(modifiers_.begin(), modifiers_.end(), [](std::string_view modifier) {
    return type_named(modifier).value_or(kWord).is_floating();
  });
}

bool Decoder::has(std::string_view modifier) const {
  return std::find(modifiers_.begin(), modifiers_.end(), modifier) != modifiers_.end();
}

bool Decoder::take(std::string_view modifier) { return std::erase(modifiers_, modifier) != 0; }

int Decoder::take_one_of(std::initializer_list<std::string_view> choices) {
  int index = 0;
  for (std::string_view choice : choices) {
    if (take(choice)) return index;
    ++index;
  }
  return -1;
}

Type Decoder::take_type() {
  for (auto modifier = modifiers_.begin(); modifier != modifiers_.end(); ++modifier) {
    if (const std::optional<Type> type = type_named(*modifier)) {
      modifiers_.erase(modifier);
      return *type;
    }
  }
  refuse();
}

Space Decoder::take_space() {
  for (std::string_view modifier : modifiers_) {
    if (const std::optional<Space> space = space_named(modifier)) {
      take(modifier);
      return *space;
    }
  }
  return Space::kGeneric;
}

void Decoder::refuse() const {
  fail(CUDA_ERROR_INVALID_PTX, "unknown opcode %s", statement_.name.c_str());
}

const Operand& Decoder::operand(size_t index) const {
  if (index >= operand_count()) fail(CUDA_ERROR_INVALID_PTX, "too few operands");
  return statement_.operands[index];
}

std::span<const Operand> Decoder::items(size_t index, size_t count) const {
  const Operand& list = operand(index);
  const auto found = list.kind == Operand::kList ? std::span(list.items) : std::span(&list, 1);
  if (found.size() != count) fail(CUDA_ERROR_INVALID_PTX, "expected a list of %zu", count);
  return found;
}

Row Decoder::read(const Operand& operand, Type type) {
  if (operand.kind == Operand::kList) refuse();
  if (operand.kind != Operand::kName) {
    return builder.constant(literal_bits(operand, type), type.is_wide());
  }
  const Symbol found = symbol(operand);
  if (found.row == 0) return builder.constant(found.address + operand.value, type.is_wide());
  const Row row = builder.resized(found.row, type.is_wide());
  if (operand.negated) return builder.dense([](uint32_t a) { return a ^ 1; }, row);
  if (operand.value == 0) return row;
  return builder.dense([](uint64_t a, uint64_t b) { return a + b; }, row,
                       builder.constant(operand.value, true));
}

void Decoder::write(const Operand& operand, Row value, Type type) {
  if (operand.name == "_") return;
  const Symbol found = symbol(operand);
  if (found.space != Space::kRegister) fail(CUDA_ERROR_INVALID_PTX, "the result is no register");
  if (type.kind == Type::kSigned && builder.is_wide(found.row) && !builder.is_wide(value)) {
    value = builder.dense([](int32_t a) -> int64_t { return a; }, value);
  }
  builder.move(found.row, value);
}

void Decoder::write_all(const std::vector<Row>& values, Type type) {
  for (size_t i = 0; i < values.size(); ++i) write(items(0, values.size())[i], values[i], type);
}

std::vector<Row> Decoder::temporaries(size_t count, Type type) {
  std::vector<Row> rows(count);
  for (Row& row : rows) row = builder.temporary(type.is_wide());
  return rows;
}

}  // namespace simulator
