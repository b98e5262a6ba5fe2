// PTX as it is written, and its parser. What the instructions mean is the decoder's business.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace simulator {

enum class Space : uint8_t { kRegister, kGlobal, kShared, kLocal, kParameter, kGeneric };

struct Type {
  enum Kind : uint8_t { kBits, kUnsigned, kSigned, kFloat, kBrainFloat, kTensorFloat, kPredicate };
  Kind kind = kBits;
  int bits = 32;
  bool paired = false;  // Two 16-bit values in one register.

  bool is_floating() const { return kind >= kFloat && kind <= kTensorFloat; }
  bool is_wide() const { return bits == 64; }
  uint32_t bytes() const { return bits / 8 * (paired ? 2 : 1); }
};

// Takes the name without its dot: "f32".
std::optional<Type> type_named(std::string_view name);
// Constant memory counts as global, which it is but for its cache.
std::optional<Space> space_named(std::string_view name);

struct Operand {
  enum Kind : uint8_t { kName, kInteger, kSingle, kDouble, kList };
  Kind kind = kName;
  bool negated = false;  // !p
  std::string name;
  uint64_t value = 0;          // A literal's bits, or what is added to a name: [name+value].
  std::vector<Operand> items;  // {a, b}, (a, b) or a|b.
};

struct Variable {
  std::string name;
  Space space = Space::kRegister;
  Type type;
  uint32_t alignment = 1;
  uint64_t bytes = 0;      // Zero for dynamic shared memory.
  bool is_family = false;  // %r<9> declares %r0 to %r8.
  std::vector<Operand> initial_values;
};

struct Statement {
  enum Kind : uint8_t { kInstruction, kLabel, kDeclaration, kOpenScope, kCloseScope };
  Kind kind = kInstruction;
  int line = 0;
  std::string name;  // An opcode with its modifiers, or a label.
  std::optional<Operand> guard;
  std::vector<Operand> operands;  // A label has some if it names a table of branch targets.
  std::vector<Variable> variables;
};

struct Function {
  std::string name;
  bool is_kernel = false;
  uint32_t max_threads = 1024;
  std::vector<Variable> results;
  std::vector<Variable> parameters;
  std::vector<Statement> body;
};

struct Program {
  int capability = 0;  // 90 for sm_90.
  std::vector<Variable> variables;
  std::vector<Function> functions;  // Those with a body.
};

// Throws a Fault that names the line.
Program parse_ptx(std::string_view source);

}  // namespace simulator
