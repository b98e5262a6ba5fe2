#include "interpreter/ptx.h"

#include <algorithm>
#include <bit>
#include <cctype>
#include <cstdlib>

#include "interpreter/fault.h"

namespace simulator {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool is_word_character(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '$' || c == '%';
}

// Words, directives, strings and single marks. An opcode keeps its modifiers: "ld.shared::cta.f32".
class Tokens {
 public:
  explicit Tokens(std::string_view source) : rest_(source) { advance(); }

  std::string_view peek() const { return token_; }
  int line() const { return line_; }

  std::string_view next() {
    std::string_view token = token_;
    if (token.empty()) refuse();
    advance();
    return token;
  }

  bool take(std::string_view token) {
    if (token_ != token) return false;
    advance();
    return true;
  }

  void expect(std::string_view token) {
    if (!take(token)) refuse();
  }

  void skip_line() {
    skip_to("\n");
    advance();
  }

  [[noreturn]] void refuse() const {
    fail(CUDA_ERROR_INVALID_PTX, "PTX line %d: unexpected '%s'", line_,
         token_.empty() ? "end of text" : std::string(token_).c_str());
  }

 private:
  void skip(size_t count) {
    std::string_view skipped = rest_.substr(0, count);
    line_ += static_cast<int>(std::count(skipped.begin(), skipped.end(), '\n'));
    rest_.remove_prefix(skipped.size());
  }

  void skip_to(std::string_view mark) { skip(rest_.find(mark)); }

  void skip_blanks() {
    for (;;) {
      skip(rest_.find_first_not_of(" \t\r\n"));
      if (rest_.starts_with("//")) {
        skip_to("\n");
      } else if (rest_.starts_with("/*")) {
        skip_to("*/");
        skip(2);
      } else {
        return;
      }
    }
  }

  size_t token_length() const {
    if (rest_.empty()) return 0;
    if (rest_[0] == '"') return std::min(rest_.find('"', 1), rest_.size() - 1) + 1;
    const bool is_directive = rest_[0] == '.';
    if (!is_directive && !is_word_character(rest_[0])) return 1;
    size_t length = 1;
    while (length < rest_.size()) {
      if (is_word_character(rest_[length]) || (rest_[length] == '.' && !is_directive)) {
        ++length;
      } else if (rest_.substr(length).starts_with("::")) {
        length += 2;
      } else {
        break;
      }
    }
    return length;
  }

  void advance() {
    skip_blanks();
    token_ = rest_.substr(0, token_length());
    rest_.remove_prefix(token_.size());
  }

  std::string_view rest_;
  std::string_view token_;
  int line_ = 1;
};

Operand parse_literal(Tokens& tokens) {
  const bool negative = tokens.take("-");
  if (tokens.peek().empty() || !is_digit(tokens.peek()[0])) tokens.refuse();
  const std::string digits(tokens.next());
  const int base_mark = std::tolower(digits[1]);
  Operand literal;
  if (digits[0] == '0' && (base_mark == 'f' || base_mark == 'd')) {
    literal.kind = base_mark == 'f' ? Operand::kSingle : Operand::kDouble;
    literal.value = std::strtoull(digits.c_str() + 2, nullptr, 16);
  } else if (digits.find('.') != std::string::npos) {
    literal.kind = Operand::kDouble;
    literal.value = std::bit_cast<uint64_t>(std::strtod(digits.c_str(), nullptr));
  } else {
    literal.kind = Operand::kInteger;
    literal.value = std::strtoull(digits.c_str(), nullptr, 0);
  }
  if (negative && literal.kind == Operand::kInteger) literal.value = -literal.value;
  if (negative && literal.kind == Operand::kSingle) literal.value ^= uint64_t{1} << 31;
  if (negative && literal.kind == Operand::kDouble) literal.value ^= uint64_t{1} << 63;
  return literal;
}

uint64_t parse_integer(Tokens& tokens) { return parse_literal(tokens).value; }

Operand parse_scalar(Tokens& tokens) {
  Operand operand;
  operand.negated = tokens.take("!");
  const std::string_view first = tokens.peek();
  if (first.empty() || !is_word_character(first[0]) || is_digit(first[0])) {
    return parse_literal(tokens);
  }
  operand.name = tokens.next();
  if (operand.name == "generic" && tokens.take("(")) {
    operand.name = tokens.next();
    tokens.expect(")");
  }
  if (tokens.take("+") || tokens.peek() == "-") operand.value = parse_integer(tokens);
  return operand;
}

Operand parse_list(Tokens& tokens, std::string_view closer) {
  Operand list;
  list.kind = Operand::kList;
  if (tokens.take(closer)) return list;
  do list.items.push_back(parse_scalar(tokens));
  while (tokens.take(","));
  tokens.expect(closer);
  return list;
}

Operand parse_operand(Tokens& tokens) {
  if (tokens.take("{")) return parse_list(tokens, "}");
  if (tokens.take("(")) return parse_list(tokens, ")");
  const bool is_address = tokens.take("[");
  Operand operand = parse_scalar(tokens);
  if (is_address) tokens.expect("]");
  if (!tokens.take("|")) return operand;
  Operand pair;
  pair.kind = Operand::kList;
  pair.items = {operand, parse_scalar(tokens)};
  return pair;
}

std::vector<Operand> parse_operands(Tokens& tokens) {
  std::vector<Operand> operands;
  if (tokens.take(";")) return operands;
  do operands.push_back(parse_operand(tokens));
  while (tokens.take(","));
  tokens.expect(";");
  return operands;
}

// The directives before a name: ".shared .align 4 .b8".
Variable parse_qualifiers(Tokens& tokens) {
  Variable variable;
  bool about_pointee = false;
  while (tokens.peek().starts_with('.')) {
    const std::string_view word = tokens.peek().substr(1);
    const std::optional<Space> space = space_named(word);
    const std::optional<Type> type = type_named(word);
    if (!space && !type && word != "align" && word != "ptr") tokens.refuse();
    tokens.next();
    const uint64_t alignment = word == "align" ? parse_integer(tokens) : 1;
    about_pointee |= word == "ptr";
    if (about_pointee) continue;
    if (space) variable.space = *space;
    if (type) variable.type = *type;
    variable.alignment = std::max<uint32_t>(
        {variable.alignment, static_cast<uint32_t>(alignment), type ? type->bytes() : 1});
  }
  return variable;
}

Variable parse_variable(Tokens& tokens, Variable variable) {
  variable.name = tokens.next();
  variable.bytes = variable.type.bytes();
  if (tokens.take("<")) {
    variable.is_family = true;
    parse_integer(tokens);
    tokens.expect(">");
  }
  while (tokens.take("[")) {
    variable.bytes *= tokens.peek() == "]" ? 0 : parse_integer(tokens);
    tokens.expect("]");
  }
  if (tokens.take("=")) {
    Operand value = parse_operand(tokens);
    variable.initial_values = value.kind == Operand::kList ? value.items : std::vector{value};
  }
  return variable;
}

void parse_declaration(Tokens& tokens, std::vector<Variable>& variables) {
  const Variable qualifiers = parse_qualifiers(tokens);
  do variables.push_back(parse_variable(tokens, qualifiers));
  while (tokens.take(","));
  tokens.expect(";");
}

std::vector<Variable> parse_parameters(Tokens& tokens) {
  std::vector<Variable> parameters;
  if (!tokens.take("(") || tokens.take(")")) return parameters;
  do parameters.push_back(parse_variable(tokens, parse_qualifiers(tokens)));
  while (tokens.take(","));
  tokens.expect(")");
  return parameters;
}

Statement parse_statement(Tokens& tokens) {
  Statement statement;
  statement.line = tokens.line();
  if (tokens.take("{")) {
    statement.kind = Statement::kOpenScope;
  } else if (tokens.take("}")) {
    statement.kind = Statement::kCloseScope;
  } else if (tokens.peek().starts_with('.')) {
    statement.kind = Statement::kDeclaration;
    parse_declaration(tokens, statement.variables);
  } else {
    if (tokens.take("@")) statement.guard = parse_scalar(tokens);
    statement.name = tokens.next();
    if (tokens.take(":")) statement.kind = Statement::kLabel;
    if (statement.kind == Statement::kInstruction || tokens.take(".branchtargets")) {
      statement.operands = parse_operands(tokens);
    }
  }
  return statement;
}

// The body includes its own braces.
std::vector<Statement> parse_body(Tokens& tokens) {
  std::vector<Statement> body;
  int depth = 0;
  do {
    if (tokens.peek() == ".loc" || tokens.peek() == ".pragma") {
      tokens.skip_line();
      continue;
    }
    body.push_back(parse_statement(tokens));
    if (body.back().kind == Statement::kOpenScope) ++depth;
    if (body.back().kind == Statement::kCloseScope) --depth;
  } while (depth > 0);
  return body;
}

void parse_function(Tokens& tokens, Program& program) {
  Function function;
  function.is_kernel = tokens.next() == ".entry";
  function.results = parse_parameters(tokens);
  function.name = tokens.next();
  function.parameters = parse_parameters(tokens);
  while (tokens.peek() != "{") {
    if (tokens.take(";")) return;
    if (tokens.take(".maxntid") || tokens.take(".reqntid")) {
      function.max_threads = parse_integer(tokens);
      while (tokens.take(",")) function.max_threads *= parse_integer(tokens);
    } else if (tokens.take(".minnctapersm") || tokens.take(".maxnreg")) {
      parse_integer(tokens);
    } else {
      tokens.expect(".noreturn");
    }
  }
  function.body = parse_body(tokens);
  program.functions.push_back(std::move(function));
}

}  // namespace

std::optional<Type> type_named(std::string_view name) {
  if (name == "pred") return Type{Type::kPredicate, 8};
  if (name == "tf32") return Type{Type::kTensorFloat, 32};
  if (name == "bf16" || name == "bf16x2") return Type{Type::kBrainFloat, 16, name != "bf16"};
  if (name == "f16x2") return Type{Type::kFloat, 16, true};
  const size_t kind = name.empty() ? std::string::npos : std::string_view("busf").find(name[0]);
  if (kind == std::string::npos) return std::nullopt;
  int bits = 8;
  for (std::string_view width : {"8", "16", "32", "64"}) {
    if (name.substr(1) == width) return Type{static_cast<Type::Kind>(kind), bits};
    bits *= 2;
  }
  return std::nullopt;
}

std::optional<Space> space_named(std::string_view name) {
  if (name == "reg") return Space::kRegister;
  if (name == "global" || name == "const") return Space::kGlobal;
  if (name == "shared" || name == "shared::cta") return Space::kShared;
  if (name == "local") return Space::kLocal;
  if (name == "param") return Space::kParameter;
  return std::nullopt;
}

Program parse_ptx(std::string_view source) {
  Tokens tokens(source);
  Program program;
  while (!tokens.peek().empty()) {
    const std::string_view word = tokens.peek();
    if (word == ".version" || word == ".address_size" || word == ".file" || word == ".pragma") {
      tokens.skip_line();
    } else if (tokens.take(".target")) {
      if (!tokens.peek().starts_with("sm_")) tokens.refuse();
      program.capability = std::atoi(std::string(tokens.next().substr(3)).c_str());
    } else if (tokens.take(".section")) {
      while (!tokens.take("}")) tokens.next();
    } else if (word == ".visible" || word == ".extern" || word == ".weak") {
      tokens.next();
    } else if (word == ".entry" || word == ".func") {
      parse_function(tokens, program);
    } else if (word.starts_with('.')) {
      parse_declaration(tokens, program.variables);
    } else {
      tokens.refuse();
    }
  }
  return program;
}

}  // namespace simulator
