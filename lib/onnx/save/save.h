// Saving a program as an ONNX file.
#pragma once

#include <string_view>

#include "runtime/runnable.h"

namespace tenon::onnx {

void save(const Work& work, const Runnable& program, std::string_view path);

}  // namespace tenon::onnx
