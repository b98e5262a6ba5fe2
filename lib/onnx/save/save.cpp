#include "onnx/save/save.h"

#include "onnx/model.h"
#include "onnx/save/loaded.h"
#include "onnx/save/translator.h"
#include "onnx/training.h"

namespace tenon::onnx {

void save(const Work& work, const Runnable& program, std::string_view path) {
  const Original* model = original_of(program);
  write_file(work,
             model != nullptr ? loaded_contents(work, *model, program.signature())
                              : Translator(work).translate(compiled_function(program)),
             path);
}

}  // namespace tenon::onnx
