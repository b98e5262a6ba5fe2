package tenon

/*
#include <tenon.h>

typedef struct {
  tn_error outcome;
  size_t output_count;
  int64_t live_bytes;
} run_report;

// `handles` holds the inputs, then room for `capacity` outputs. If that is too few, nothing runs.
static run_report run_and_look(tn_scope scope, tn_device device, tn_program program,
                               tn_tensor* handles, size_t input_count, size_t capacity) {
  int64_t count = tn_program_output_count(program);
  run_report report = {0, count < 0 ? 0 : (size_t)count, 0};
  if (report.output_count > capacity) return report;
  report.outcome =
      tn_run(scope, program, handles, input_count, handles + input_count, report.output_count);
  report.live_bytes = tn_get_stat(device, TN_STAT_LIVE_BYTES);
  return report;
}
*/
import "C"

import "runtime"

// A program with more outputs costs a second call into C, which is little beside making them.
const fewOutputs = 4

// Run runs a program, and applies its updates. The outputs hold values and no history. They belong
// to the inputs' scope, unless the program's is inside that or is under more contexts.
func (p *Program) Run(inputs ...*Tensor) ([]*Tensor, error) {
	return p.runIn(p.ownerFor(inputs), inputs)
}

func (p *Program) runIn(owner *Scope, inputs []*Tensor) ([]*Tensor, error) {
	// A small program runs in the time of three calls into C or ten allocations. So this makes one
	// call, and does without begin, which moves its arguments to the heap.
	c := call{scope: owner}
	outputs, report := c.run(p, inputs, fewOutputs)
	if err := c.status(report.outcome, outputs...); err != nil {
		return nil, err
	}
	if c.scope != nil {
		c.scope.heap.saw(int64(report.live_bytes))
	}
	return c.tensors(outputs), nil
}

func (c *call) run(p *Program, inputs []*Tensor, capacity int) ([]C.tn_tensor, C.run_report) {
	var device C.tn_device
	if c.scope != nil {
		device = c.scope.heap.device
	}
	raw := make([]C.tn_tensor, len(inputs)+capacity)
	for i, input := range inputs {
		raw[i] = input.held().raw()
	}
	report := C.run_and_look(c.owner(), device, p.held().raw(), &raw[0], C.size_t(len(inputs)),
		C.size_t(capacity))
	runtime.KeepAlive(p)
	runtime.KeepAlive(inputs)
	count := int(report.output_count)
	if count > capacity {
		return c.run(p, inputs, count)
	}
	return raw[len(inputs):][:count], report
}
