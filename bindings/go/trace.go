package tenon

// Values is what the closures of [Vmap], [Scan] and their like take and give: a tensor, or any
// number of them.
type Values interface{ *Tensor | []*Tensor }

func flatten[V Values](values V) []*Tensor {
	if one, ok := any(values).(*Tensor); ok {
		return []*Tensor{one}
	}
	return append([]*Tensor(nil), any(values).([]*Tensor)...)
}

func arrange[V Values](tensors []*Tensor) (values V) {
	switch place := any(&values).(type) {
	case **Tensor:
		*place = tensors[0]
	case *[]*Tensor:
		*place = append(*place, tensors...)
	}
	return values
}

// tracer calls closures on placeholders. It keeps the first mistake, and calls them all the same,
// since only their results say how many tensors must carry it.
type tracer struct {
	// None of these is a weak scalar, since no placeholder is.
	inputs      []*Tensor
	firstSliced int
	// Placeholders go where an op's result would, so that its options apply in the closures.
	scope *Scope
	made  []interface{ Close() }
	err   error
}

// newTracer takes the caller's name. Closures see whole as it is, and a slice of each of sliced.
func newTracer(name string, whole, sliced []*Tensor) *tracer {
	t := &tracer{inputs: append(whole, sliced...), firstSliced: len(whole)}
	for _, input := range t.inputs {
		t.note(input.Err())
	}
	if t.scope = deepest(t.inputs); t.scope == nil {
		t.note(failure(ErrInvalidArgument, "%s: no argument is on a device", name))
	}
	for i, input := range t.inputs {
		if weak, _ := input.IsWeak(); weak && t.err == nil {
			t.inputs[i] = t.settle(input)
		}
	}
	return t
}

func (t *tracer) note(err error) {
	if t.err == nil {
		t.err = err
	}
}

// close releases the placeholders and the functions.
func (t *tracer) close() {
	for _, each := range t.made {
		each.Close()
	}
}

func (t *tracer) settle(weak *Tensor) *Tensor {
	dtype, err := weak.DType()
	t.note(err)
	if dtype == F64 {
		dtype = F32
	}
	strong := t.scope.FullWith(weak, nil, dtype)
	t.made = append(t.made, strong)
	return strong
}

func (t *tracer) placeholder(index int) *Tensor {
	like, err := t.inputs[index].Type()
	if t.note(err); t.err != nil {
		return carrying(t.err)
	}
	if index >= t.firstSliced && len(like.Shape) > 0 {
		like.Shape = like.Shape[1:]
	}
	return t.scope.Placeholder(like.DType, like.Shape...)
}

// trace returns a closure as a function, and how many results it has. After a mistake the function
// carries that, so that its call fails as any other would, and poisons the caller's updates.
func (t *tracer) trace(closure func([]*Tensor) []*Tensor, updates *Updates) (*Function, int) {
	placeholders := make([]*Tensor, len(t.inputs))
	for i := range placeholders {
		placeholders[i] = t.placeholder(i)
		t.made = append(t.made, placeholders[i])
	}
	results := closure(placeholders)
	function, err := NewFunction(placeholders, results, updates)
	if t.note(err); err == nil {
		t.made = append(t.made, function)
	}
	if t.err != nil {
		function = new(Function)
		function.own(errorHandle(t.err), nil)
		t.made = append(t.made, function)
	}
	return function, len(results)
}

// results returns a call's outputs, or count tensors that carry the first mistake.
func (t *tracer) results(count int, outputs []*Tensor, err error) []*Tensor {
	if t.note(err); t.err == nil {
		return outputs
	}
	failed := make([]*Tensor, count)
	for i := range failed {
		failed[i] = carrying(t.err)
	}
	return failed
}

// overSlices returns f as a function of slices, which leaves out so many leading tensors.
func overSlices[X, Y Values](f func(X) Y, skipped int) func([]*Tensor) []*Tensor {
	return func(inputs []*Tensor) []*Tensor { return flatten(f(arrange[X](inputs[skipped:]))) }
}
