//! Loops, branches, batching and recomputation, over closures.

use crate::structure::{arranged, leaves};
use crate::support::*;
use crate::trace::Arguments;

/// Applies `function` to each slice along axis 0 of all the inputs, as batched ops, and stacks the
/// results. What it captures is the same for every example.
pub fn vmap<X: Tensors, Y: Tensors>(function: impl FnOnce(&X::Owned) -> Y, inputs: X) -> Y::Owned {
    let arguments = Arguments::new("vmap", &(), &inputs);
    let (function, result) = arguments.trace(&inputs, function);
    arranged(&result, function.and_then(|function| function.vmap(&arguments.tensors)))
}

/// Runs `body` on the state and each slice along axis 0 of the inputs. It gives the next state,
/// which keeps its types and shapes, and an output. The result is the last state, and the outputs
/// stacked.
pub fn scan<S: Tensors, X: Tensors, N: Tensors<Owned = S::Owned>, Y: Tensors>(
    body: impl FnOnce(&S::Owned, &X::Owned) -> (N, Y),
    state: S,
    inputs: X,
) -> (S::Owned, Y::Owned) {
    scan_with(body, state, inputs, -1, false)
}

/// [`scan`] for `length` steps, so the inputs may be `()`. A `length` of -1 is theirs. With
/// `reverse`, it goes from the last slice to the first.
pub fn scan_with<S: Tensors, X: Tensors, N: Tensors<Owned = S::Owned>, Y: Tensors>(
    body: impl FnOnce(&S::Owned, &X::Owned) -> (N, Y),
    state: S,
    inputs: X,
    length: impl Into<Dim>,
    reverse: bool,
) -> (S::Owned, Y::Owned) {
    let arguments = Arguments::new("scan", &state, &inputs);
    let (body, (next, output)) = arguments.trace(&(&state, &inputs), |(state, x)| body(state, x));
    let outputs = body.and_then(|body| {
        // The library sees one list, in which an output could pass for a part of the state.
        let (carried, given) = (arguments.whole_count(), leaves(&next).len());
        if given != carried {
            let message = format!("scan: the state has {carried} tensors, but body gives {given}");
            return Err(Error::new(Code::InvalidArgument, message));
        }
        body.scan_with(&arguments.tensors, carried as i64, length, reverse)
    });
    arranged(&(state, output), outputs)
}

/// Replaces the state by what `body` gives for it, for as long as `condition` gives one true
/// element. It has no gradient.
pub fn while_loop<S: Tensors, N: Tensors<Owned = S::Owned>>(
    condition: impl FnOnce(&S::Owned) -> Tensor,
    body: impl FnOnce(&S::Owned) -> N,
    state: S,
) -> S::Owned {
    let arguments = Arguments::new("while_loop", &state, &());
    let (condition, _) = arguments.trace(&state, condition);
    let (body, _) = arguments.trace(&state, body);
    let outputs = condition.and_then(|condition| body?.while_loop(&condition, &arguments.tensors));
    arranged(&state, outputs)
}

/// Runs only the branch that the one element of `predicate` chooses. Both give the same types and
/// shapes. The operands may be `()`.
pub fn cond<X: Tensors, Y: Tensors, Z: Tensors<Owned = Y::Owned>>(
    predicate: impl Operand,
    if_true: impl FnOnce(&X::Owned) -> Y,
    if_false: impl FnOnce(&X::Owned) -> Z,
    operands: X,
) -> Y::Owned {
    // The predicate is an input too, so that a branch with no operands has a placeholder.
    let inputs = (predicate.operand().into_owned(), operands);
    let arguments = Arguments::new("cond", &inputs, &());
    let (if_true, result) = arguments.trace(&inputs, |(_, operands)| if_true(operands));
    let (if_false, _) = arguments.trace(&inputs, |(_, operands)| if_false(operands));
    let tensors = &arguments.tensors;
    arranged(&result, if_true.and_then(|if_true| if_true.cond(&if_false?, &tensors[0], tensors)))
}

/// What `function` gives for the inputs. Differentiation keeps only those and computes the rest
/// again, with the same random draws.
pub fn recompute<X: Tensors, Y: Tensors>(
    function: impl FnOnce(&X::Owned) -> Y,
    inputs: X,
) -> Y::Owned {
    let arguments = Arguments::new("recompute", &inputs, &());
    let (function, result) = arguments.trace(&inputs, function);
    arranged(&result, function.and_then(|function| function.recompute(&arguments.tensors, None)))
}

/// [`recompute`] for a function with updates, such as batch norm's. Those that it adds to the set
/// that it is lent join `updates`, once. After a failure, `updates` can no longer be applied.
pub fn recompute_with<X: Tensors, Y: Tensors>(
    function: impl FnOnce(&X::Owned, &Updates) -> Y,
    inputs: X,
    updates: &Updates,
) -> Y::Owned {
    let arguments = Arguments::new("recompute", &inputs, &());
    let own = arguments.updates();
    let (placeholders, structure) = arguments.placeholders(&inputs);
    let result = function(&structure, &own);
    // The library is given an error too, so that it poisons the set.
    let function =
        arguments.function(&placeholders, &result, Some(&own)).unwrap_or_else(Error::into_object);
    arranged(&result, function.recompute(&arguments.tensors, Some(updates)))
}
