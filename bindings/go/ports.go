package tenon

import (
	"context"
	"errors"
	"sort"
)

// Port describes one input or output of a program.
type Port struct {
	// Name is the one in a model's file. It is empty for a compiled program.
	Name string
	// HasType is false if the file leaves the rank open. DType and Dims then mean nothing.
	HasType bool
	DType   DType
	Dims    []Dim
}

// Inputs describes what a run takes, in order.
func (p *Program) Inputs() ([]Port, error) { return ports(p.InputCount, p.InputName, p.Input) }

// Outputs describes what a run gives, in order.
func (p *Program) Outputs() ([]Port, error) { return ports(p.OutputCount, p.OutputName, p.Output) }

// RunNamed is [Program.Run] with a model's inputs and outputs by name.
func (p *Program) RunNamed(inputs map[string]*Tensor) (map[string]*Tensor, error) {
	return p.RunNamedContext(context.Background(), inputs)
}

// RunNamedContext is [Program.RunContext] with a model's inputs and outputs by name.
func (p *Program) RunNamedContext(ctx context.Context, inputs map[string]*Tensor) (map[string]*Tensor, error) {
	inputNames, err := portNames(p.InputCount, p.InputName)
	if err != nil {
		return nil, err
	}
	outputNames, err := portNames(p.OutputCount, p.OutputName)
	if err != nil {
		return nil, err
	}
	if len(outputNames) > 0 && outputNames[0] == "" {
		return nil, failure(ErrInvalidArgument, "run: a compiled program has no names, so run it by position")
	}
	ordered, err := inOrder(inputNames, inputs)
	if err != nil {
		return nil, err
	}
	outputs, err := p.RunContext(ctx, ordered...)
	if err != nil {
		return nil, err
	}
	named := make(map[string]*Tensor, len(outputs))
	for i, output := range outputs {
		named[outputNames[i]] = output
	}
	return named, nil
}

func inOrder(names []string, inputs map[string]*Tensor) ([]*Tensor, error) {
	var unknown, missing []string
	known := make(map[string]bool, len(names))
	ordered := make([]*Tensor, len(names))
	for i, name := range names {
		known[name] = true
		if ordered[i] = inputs[name]; ordered[i] == nil {
			missing = append(missing, name)
		}
	}
	for name := range inputs {
		if !known[name] {
			unknown = append(unknown, name)
		}
	}
	sort.Strings(unknown)
	switch {
	case len(unknown) > 0:
		return nil, failure(ErrInvalidArgument, "run: the input %q is unknown; the model takes %q", unknown[0], names)
	case len(missing) > 0:
		return nil, failure(ErrInvalidArgument, "run: the input %q is missing; the model takes %q", missing[0], names)
	}
	return ordered, nil
}

func portNames(count func() (int, error), name func(int) (string, error)) ([]string, error) {
	length, err := count()
	if err != nil {
		return nil, err
	}
	names := make([]string, length)
	for i := range names {
		if names[i], err = name(i); err != nil {
			return nil, err
		}
	}
	return names, nil
}

func ports(count func() (int, error), name func(int) (string, error), placeholder func(int) *Tensor) ([]Port, error) {
	names, err := portNames(count, name)
	if err != nil {
		return nil, err
	}
	found := make([]Port, len(names))
	for i := range found {
		like := placeholder(i)
		declared, err := like.Type()
		like.Close()
		if err != nil && !errors.Is(err, ErrUnsupported) {
			return nil, err
		}
		found[i] = Port{Name: names[i], HasType: err == nil, DType: declared.DType}
		for _, number := range declared.Shape {
			found[i].Dims = append(found[i].Dims, Dim{number})
		}
	}
	return found, nil
}
