package tenon

// Vmap applies f to each slice along axis 0 of all the inputs, as batched ops, and stacks the
// results. What f captures is the same for every example.
func Vmap[X, Y Values](f func(X) Y, inputs X) Y {
	t := newTracer("vmap", nil, flatten(inputs))
	defer t.close()
	function, count := t.trace(overSlices(f, 0), nil)
	outputs, err := function.Vmap(t.inputs...)
	return arrange[Y](t.results(count, outputs, err))
}

// Scan runs body on the state and each slice along axis 0 of the inputs. That gives the next state,
// which keeps its types and shapes, and an output. Scan returns the last state, and the outputs
// stacked.
func Scan[S, X, Y Values](body func(S, X) (S, Y), state S, inputs X) (S, Y) {
	return ScanWith(body, state, inputs, -1, false)
}

// ScanWith is [Scan] for length steps, so the inputs may be a nil slice. A length of -1 is theirs.
// With reverse, it goes from the last slice to the first.
func ScanWith[S, X, Y Values](body func(S, X) (S, Y), state S, inputs X, length int,
	reverse bool) (S, Y) {
	t := newTracer("scan", flatten(state), flatten(inputs))
	defer t.close()
	carried, stacked := t.firstSliced, 0
	function, _ := t.trace(func(all []*Tensor) []*Tensor {
		next, output := body(arrange[S](all[:carried]), arrange[X](all[carried:]))
		// The library sees one list, in which an output could pass for a part of the state.
		if given := len(flatten(next)); given != carried {
			t.note(failure(ErrInvalidArgument, "scan: the state has %d tensors, but body gives %d",
				carried, given))
		}
		stacked = len(flatten(output))
		return append(flatten(next), flatten(output)...)
	}, nil)
	outputs, err := function.ScanWith(t.inputs, carried, length, reverse)
	outputs = t.results(carried+stacked, outputs, err)
	return arrange[S](outputs[:carried]), arrange[Y](outputs[carried:])
}

// WhileLoop replaces the state by what body gives for it, for as long as condition gives one true
// element. It has no gradient.
func WhileLoop[S Values](condition func(S) *Tensor, body func(S) S, state S) S {
	t := newTracer("while_loop", flatten(state), nil)
	defer t.close()
	test, _ := t.trace(overSlices(condition, 0), nil)
	step, _ := t.trace(overSlices(body, 0), nil)
	outputs, err := step.WhileLoop(test, t.inputs...)
	return arrange[S](t.results(len(t.inputs), outputs, err))
}

// Cond runs only the branch that the one element of predicate chooses. Both give the same types and
// shapes. The operands may be a nil slice.
func Cond[X, Y Values](predicate *Tensor, ifTrue, ifFalse func(X) Y, operands X) Y {
	// The predicate is an input too, so that a branch with no operands has a placeholder.
	t := newTracer("cond", append([]*Tensor{predicate}, flatten(operands)...), nil)
	defer t.close()
	first, count := t.trace(overSlices(ifTrue, 1), nil)
	second, _ := t.trace(overSlices(ifFalse, 1), nil)
	outputs, err := first.Cond(second, t.inputs[0], t.inputs...)
	return arrange[Y](t.results(count, outputs, err))
}

// Recompute returns what f gives for the inputs. Differentiation keeps only those and computes the
// rest again, with the same random draws.
func Recompute[X, Y Values](f func(X) Y, inputs X) Y {
	return RecomputeWith(func(x X, _ *Updates) Y { return f(x) }, inputs, nil)
}

// RecomputeWith is [Recompute] for a function with updates, such as batch norm's. Those that it adds
// to the set that it is lent join updates, once. After a failure, updates can no longer be applied.
// If updates is nil, so is the set that f is lent.
func RecomputeWith[X, Y Values](f func(X, *Updates) Y, inputs X, updates *Updates) Y {
	t := newTracer("recompute", flatten(inputs), nil)
	defer t.close()
	var own *Updates
	if updates != nil {
		var err error
		own, err = NewUpdates(updates.scope)
		if t.note(err); err == nil {
			defer own.Close()
		}
	}
	function, count := t.trace(overSlices(func(x X) Y { return f(x, own) }, 0), own)
	outputs, err := function.Recompute(t.inputs, updates)
	return arrange[Y](t.results(count, outputs, err))
}
