// Loading an ONNX model as a program.
#pragma once

#include <memory>
#include <string_view>

#include "runtime/runnable.h"

namespace tenon::onnx {

struct Original;

std::shared_ptr<Runnable> load(const Work& work, std::string_view path, Choices choices);
std::shared_ptr<Runnable> load_memory(const Work& work, const void* data, size_t bytes,
                                      Choices choices);

std::shared_ptr<Runnable> make_model(const Work& work, Original original);
// Null for a program that was compiled from ops.
const Original* original_of(const Runnable& program);

}  // namespace tenon::onnx
