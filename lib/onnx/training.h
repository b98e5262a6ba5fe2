// A program's weights, and the program with others in their place.
#pragma once

#include <memory>

#include "io/store.h"
#include "runtime/callable.h"
#include "runtime/runnable.h"

namespace tenon::onnx {

// The ABI's functions. `replacements` may be null.
std::unique_ptr<io::Store> weights_of(const Work& work, const Runnable& program);
std::shared_ptr<Callable> function_of(const Work& work, const Runnable& program,
                                      const io::Store* replacements);
std::shared_ptr<Runnable> with_weights(const Work& work, const Runnable& program,
                                       const io::Store& replacements);

// The function of a program that was compiled from ops. Throws if it has updates.
const Function& compiled_function(const Runnable& program);
// Named "variable_0" and so on, in the order that it reads them.
std::vector<io::Store::Entry> named_variables(const Function& function);

}  // namespace tenon::onnx
