package tenon

import "context"

// RunContext is [Program.Run], stopped when ctx is done: between kernels, or while it waits for its
// turn on the device. It then changes no variable, and its error satisfies errors.Is for
// [ErrCancelled] and for ctx.Err(). The outputs belong to the same scope as Run's, and outlive ctx.
func (p *Program) RunContext(ctx context.Context, inputs ...*Tensor) ([]*Tensor, error) {
	owner := p.ownerFor(inputs)
	if ctx.Done() == nil || owner == nil {
		return p.runIn(owner, inputs)
	}
	request := owner.WithContext(ctx)
	defer request.Close()
	outputs, err := p.runIn(request, inputs)
	for i, output := range outputs {
		outputs[i] = output.In(owner)
		output.Close()
	}
	return outputs, err
}
