// Decodes a module's kernels: names and their scopes, the layout of variables, branches, and calls,
// which are all inlined.
#include <unordered_map>
#include <utility>

#include "interpreter/decoder.h"

namespace simulator {
namespace {

// In the order of Special.
constexpr std::string_view kSpecialNames[] = {
    "%tid.x",       "%tid.y",       "%tid.z",       "%ntid.x",      "%ntid.y",
    "%ntid.z",      "%nctaid.x",    "%nctaid.y",    "%nctaid.z",    "%ctaid.x",
    "%ctaid.y",     "%ctaid.z",     "%laneid",      "%warpid",      "%lanemask_eq",
    "%lanemask_lt", "%lanemask_le", "%lanemask_gt", "%lanemask_ge", "%dynamic_smem_size"};

// A multiple of the banks' width, so that the gaps between shared variables change no conflict.
constexpr uint64_t kSharedGap = 1024;

// No PTX name looks like this.
constexpr const char* kReturnLabel = "<return>";

uint64_t aligned(uint64_t offset, uint64_t alignment) {
  return (offset + alignment - 1) / alignment * alignment;
}

template <class Named>
const Named* find_named(const std::vector<Named>& list, const std::string& name) {
  const auto found =
      std::find_if(list.begin(), list.end(), [&](const Named& each) { return each.name == name; });
  return found == list.end() ? nullptr : &*found;
}

// A module's global and constant variables. Headers declare thousands, so each is made on first
// use.
class Globals {
 public:
  Globals(const Program& program, Module& module, Memory& memory)
      : program_(program), module_(module), memory_(memory) {}

  uint64_t address_of(const Variable& variable) {
    uint64_t& address = addresses_[&variable];
    if (address != 0) return address;
    const uint64_t size = variable.type.bytes();
    const uint64_t bytes = std::max({variable.bytes, variable.initial_values.size() * size, size});
    address = memory_.allocate(bytes, false).address;
    module_.allocations.push_back(address);
    std::byte* data = memory_.access(address, bytes, Access::kWrite);
    std::memset(data, 0, bytes);
    for (const Operand& initial : variable.initial_values) {
      const Variable* pointee = find_named(program_.variables, initial.name);
      if (pointee == nullptr && initial.kind == Operand::kName) {
        fail(CUDA_ERROR_INVALID_PTX, "%s is no variable", initial.name.c_str());
      }
      const uint64_t value = initial.value + (pointee != nullptr ? address_of(*pointee) : 0);
      std::memcpy(data, &value, size);
      data += size;
    }
    return address;
  }

 private:
  const Program& program_;
  Module& module_;
  Memory& memory_;
  std::unordered_map<const Variable*, uint64_t> addresses_;
};

class KernelDecoder final : Names {
 public:
  KernelDecoder(const Program& program, Globals& globals, Kernel& kernel)
      : program_(program), globals_(globals), kernel_(kernel), builder_(kernel) {}

  void decode(const Function& entry) {
    kernel_.name = entry.name;
    kernel_.max_threads = entry.max_threads;
    // Steps that are no access point at the first site.
    kernel_.sites.emplace_back();
    kernel_.dynamic_shared_address = kSharedGap;
    Scope parameters;
    for (const Variable& parameter : entry.parameters) {
      const uint64_t offset = aligned(kernel_.parameter_bytes(), parameter.alignment);
      kernel_.parameters.push_back({offset, offset + parameter.bytes});
      parameters.symbols[parameter.name] = {Space::kParameter, 0, offset};
    }
    try {
      decode_body(entry, std::move(parameters));
    } catch (const Fault& fault) {
      fail(fault.code, "%s, at PTX line %d", fault.message.c_str(), line_);
    }
    builder_.begin_instruction(line_, 0, false);
    builder_.emit(nullptr, {}, {}).control = Control::kExit;
    builder_.finish();
  }

 private:
  struct Scope {
    std::unordered_map<std::string, Symbol> symbols;
    std::unordered_map<std::string, const Variable*> families;
    std::unordered_map<std::string, uint32_t> labels;
    std::vector<std::pair<uint32_t, std::string>> branches;  // Those that await their label.
    uint64_t local_top = 0;
  };

  Symbol find(const std::string& name) override {
    const std::string family = name.substr(0, name.find_last_not_of("0123456789") + 1);
    for (size_t i = scopes_.size(); i-- > function_scope_;) {
      Scope& scope = scopes_[i];
      if (auto found = scope.symbols.find(name); found != scope.symbols.end()) return found->second;
      if (auto found = scope.families.find(family); found != scope.families.end()) {
        return scope.symbols[name] = place(*found->second);
      }
    }
    if (name == "WARP_SZ") return {Space::kRegister, builder_.constant(kLanes)};
    const auto* special = std::find(std::begin(kSpecialNames), std::end(kSpecialNames), name);
    if (special != std::end(kSpecialNames)) {
      return {Space::kRegister, builder_.special(static_cast<Special>(special - kSpecialNames))};
    }
    const Variable* variable = find_named(program_.variables, name);
    if (variable == nullptr) fail(CUDA_ERROR_INVALID_PTX, "unknown name '%s'", name.c_str());
    return place(*variable);
  }

  Symbol place(const Variable& variable) {
    if (variable.space == Space::kRegister) {
      return {Space::kRegister, builder_.variable(variable.type.is_wide()), 0,
              variable.type.kind == Type::kPredicate};
    }
    if (variable.space == Space::kGlobal) return {Space::kGlobal, 0, globals_.address_of(variable)};
    if (variable.space == Space::kShared) return place_shared(variable);
    // The arguments of calls live in the thread's frame, like its local variables.
    uint64_t& top = scopes_.back().local_top;
    const uint64_t address = aligned(top, variable.alignment);
    top = address + variable.bytes;
    kernel_.local_bytes = std::max<uint32_t>(kernel_.local_bytes, top);
    return {Space::kLocal, 0, address};
  }

  Symbol place_shared(const Variable& variable) {
    if (variable.bytes == 0) return {Space::kShared, builder_.special(kDynamicSharedAddress)};
    uint64_t& address = shared_addresses_[&variable];
    if (address == 0) {
      const uint64_t packed = aligned(kernel_.static_shared_bytes, variable.alignment);
      address = packed + kSharedGap * (kernel_.shared_variables.size() + 1);
      kernel_.shared_variables.push_back({address, address + variable.bytes});
      kernel_.static_shared_bytes = packed + variable.bytes;
      kernel_.dynamic_shared_address = aligned(address + variable.bytes + kSharedGap, 16);
    }
    return {Space::kShared, 0, address};
  }

  void open(Scope scope) {
    scope.local_top = scopes_.empty() ? 0 : scopes_.back().local_top;
    scopes_.push_back(std::move(scope));
  }

  void close() {
    const Scope scope = std::move(scopes_.back());
    scopes_.pop_back();
    for (const auto& [step, label] : scope.branches) {
      if (const auto found = scope.labels.find(label); found != scope.labels.end()) {
        kernel_.code[step].offset = found->second;
      } else if (scopes_.size() > function_scope_) {
        scopes_.back().branches.emplace_back(step, label);
      } else {
        fail(CUDA_ERROR_INVALID_PTX, "unknown label '%s'", label.c_str());
      }
    }
  }

  void decode_body(const Function& function, Scope parameters) {
    if (std::find(callers_.begin(), callers_.end(), &function) != callers_.end()) {
      fail(CUDA_ERROR_INVALID_PTX, "%s is recursive", function.name.c_str());
    }
    callers_.push_back(&function);
    const size_t outer = std::exchange(function_scope_, scopes_.size());
    parameters.symbols[kCarryRegister] = {Space::kRegister, builder_.variable(false)};
    open(std::move(parameters));
    for (const Statement& statement : function.body) decode_statement(statement);
    scopes_.back().labels[kReturnLabel] = builder_.position();
    close();
    function_scope_ = outer;
    callers_.pop_back();
  }

  void decode_statement(const Statement& statement) {
    line_ = statement.line;
    switch (statement.kind) {
      case Statement::kOpenScope:
        return open({});
      case Statement::kCloseScope:
        return close();
      case Statement::kInstruction:
        return decode_instruction(statement);
      case Statement::kLabel:
        scopes_.back().labels[statement.name] = builder_.position();
        return;
      case Statement::kDeclaration:
        for (const Variable& variable : statement.variables) {
          if (variable.is_family) {
            scopes_.back().families[variable.name] = &variable;
          } else {
            scopes_.back().symbols[variable.name] = place(variable);
          }
        }
    }
  }

  void decode_instruction(const Statement& statement) {
    const std::optional<Operand>& guard = statement.guard;
    builder_.begin_instruction(line_, guard ? find(guard->name).row : 0, guard && guard->negated);
    Decoder decoder(statement, *this, builder_);
    const bool is_known = decode_move(decoder) || decode_conversion(decoder) ||
                          decode_access(decoder) || decode_collective(decoder) ||
                          decode_flow(decoder, guard.has_value()) || decode_floating(decoder) ||
                          decode_integer(decoder);
    if (!is_known || !decoder.is_all_taken()) decoder.refuse();
  }

  bool decode_flow(Decoder& decoder, bool is_guarded) {
    const std::string_view opcode = decoder.opcode();
    if (opcode == "bra") {
      branch(decoder.operand(0).name);
    } else if (opcode == "exit" || (opcode == "ret" && callers_.size() == 1)) {
      builder_.emit(nullptr, {}, {}).control = Control::kExit;
    } else if (opcode == "ret") {
      branch(kReturnLabel);
    } else if (opcode == "trap") {
      trap();
    } else if (opcode == "call" && !is_guarded) {
      call(decoder);
    } else if (opcode == "brx" && !is_guarded && decoder.take("idx")) {
      branch_by_table(decoder);
    } else {
      return false;
    }
    decoder.take("uni");
    return true;
  }

  void trap() {
    builder_.emit([](Warp&, const Instruction&, Mask) { fail(CUDA_ERROR_LAUNCH_FAILED, "trap"); },
                  {}, {});
  }

  void branch(const std::string& label) {
    scopes_.back().branches.emplace_back(builder_.position(), label);
    builder_.emit(nullptr, {}, {}).control = Control::kBranch;
  }

  void branch_by_table(Decoder& decoder) {
    const Statement* table = find_named(callers_.back()->body, decoder.operand(1).name);
    if (table == nullptr) decoder.refuse();
    for (size_t i = 0; i < table->operands.size(); ++i) {
      const Row is_chosen = builder_.dense([](uint32_t a, uint32_t b) { return a == b; },
                                           decoder.read(0, kWord), builder_.constant(i));
      branch(table->operands[i].name);
      kernel_.code.back().guard = is_chosen;
    }
    trap();
  }

  // call (results), name, (arguments): either list may be missing.
  void call(Decoder& decoder) {
    const size_t name_index = decoder.operand(0).kind == Operand::kList ? 1 : 0;
    const std::string& name = decoder.operand(name_index).name;
    const Function* callee = find_named(program_.functions, name);
    if (callee == nullptr) fail(CUDA_ERROR_INVALID_PTX, "unknown function '%s'", name.c_str());
    Scope parameters;
    const auto bind = [&](const std::vector<Variable>& variables, size_t index) {
      for (size_t i = 0; i < variables.size(); ++i) {
        parameters.symbols[variables[i].name] =
            find(decoder.items(index, variables.size())[i].name);
      }
    };
    bind(callee->results, 0);
    bind(callee->parameters, name_index + 1);
    decode_body(*callee, std::move(parameters));
  }

  const Program& program_;
  Globals& globals_;
  Kernel& kernel_;
  Builder builder_;
  std::vector<Scope> scopes_;
  size_t function_scope_ = 0;  // The outermost scope that the current function can see.
  std::vector<const Function*> callers_;
  std::unordered_map<const Variable*, uint64_t> shared_addresses_;
  int line_ = 0;
};

}  // namespace

void decode_module(Module& module, Memory& memory) {
  const Program program = parse_ptx(module.source);
  module.capability = program.capability;
  Globals globals(program, module, memory);
  for (const Function& function : program.functions) {
    if (!function.is_kernel) continue;
    KernelDecoder(program, globals, module.kernels.emplace_back()).decode(function);
  }
}

}  // namespace simulator
