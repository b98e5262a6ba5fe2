#include "runtime/inspect.h"

#include "compile/explain.h"
#include "runtime/evaluation.h"

namespace tenon {

std::string explain(Device& device, TensorSpan tensors, PlanFormat format) {
  auto evaluation = device.evaluations().borrow();
  evaluation->capture(device, tensors, Evaluation::Purpose::kPeek);
  return explain(evaluation->key.words(), device.backend(), format);
}

std::string explain_program(const Work& work, const Runnable& program, TensorSpan inputs,
                            PlanFormat format) {
  return explain(program.key(work, inputs), work.device.backend(), format);
}

}  // namespace tenon
