// Generated from bindings/api; do not edit.

//! A function is a graph between placeholders and results. It captures whatever else it reads,
//! which gets gradients too, and each call reads afresh the variables beneath that. Calls only
//! record.

use crate::support::*;

/// A graph with inputs, which can be recorded again.
#[derive(Clone, Debug)]
pub struct Function(Handle);

impl Holder for Function {
    fn from_handle(handle: Handle) -> Self {
        Self(handle)
    }

    fn handle(&self) -> &Handle {
        &self.0
    }
}

impl Function {
    /// The function from the placeholders in `inputs` to the `results`, with any updates. Its own
    /// work is what was recorded after the first of those placeholders was made.
    pub fn new(
        inputs: &[impl AsRef<Tensor>],
        results: &[impl AsRef<Tensor>],
        updates: Option<&Updates>,
    ) -> Result<Function> {
        let inputs = List::tensors(inputs);
        let results = List::tensors(results);
        let owner = Owner::among([inputs.owner(), results.owner(), updates.owner()]);
        let raw = unsafe {
            sys::tn_function_new(
                owner.raw(),
                inputs.as_ptr(),
                inputs.len(),
                results.as_ptr(),
                results.len(),
                updates.raw(),
            )
        };
        owner.try_adopt(raw)
    }

    /// How many inputs a call takes.
    pub fn input_count(&self) -> Result<i64> {
        let query = Query::new("function_input_count", self.raw());
        query.number(unsafe { sys::tn_function_input_count(self.raw()) })
    }

    /// How many outputs a call gives.
    pub fn output_count(&self) -> Result<i64> {
        let query = Query::new("function_output_count", self.raw());
        query.number(unsafe { sys::tn_function_output_count(self.raw()) })
    }

    /// Records the function again over `inputs`, and adds its updates to `updates`.
    pub fn call(
        &self,
        inputs: &[impl AsRef<Tensor>],
        updates: Option<&Updates>,
    ) -> Result<Vec<Tensor>> {
        let inputs = List::tensors(inputs);
        let owner = Owner::among([self.owner(), inputs.owner(), updates.owner()]);
        let output_count = unsafe { sys::tn_function_output_count(self.raw()) };
        let mut outputs = Outputs::new(owner, output_count)?;
        let raw = unsafe {
            sys::tn_function_call(
                owner.raw(),
                self.raw(),
                inputs.as_ptr(),
                inputs.len(),
                updates.raw(),
                outputs.as_mut_ptr(),
                outputs.len(),
            )
        };
        status(raw)?;
        Ok(outputs.into_tensors())
    }

    /// Calls the function so that differentiation keeps only the inputs and computes the rest
    /// again, with the same random draws. The updates are added once.
    pub fn recompute(
        &self,
        inputs: &[impl AsRef<Tensor>],
        updates: Option<&Updates>,
    ) -> Result<Vec<Tensor>> {
        let inputs = List::tensors(inputs);
        let owner = Owner::among([self.owner(), inputs.owner(), updates.owner()]);
        let output_count = unsafe { sys::tn_function_output_count(self.raw()) };
        let mut outputs = Outputs::new(owner, output_count)?;
        let raw = unsafe {
            sys::tn_recompute(
                owner.raw(),
                self.raw(),
                inputs.as_ptr(),
                inputs.len(),
                updates.raw(),
                outputs.as_mut_ptr(),
                outputs.len(),
            )
        };
        status(raw)?;
        Ok(outputs.into_tensors())
    }

    /// Applies the function to each slice along axis 0 of all the inputs, as batched ops, and
    /// stacks each output. What it captures is the same for every example.
    pub fn vmap(&self, inputs: &[impl AsRef<Tensor>]) -> Result<Vec<Tensor>> {
        let inputs = List::tensors(inputs);
        let owner = Owner::among([self.owner(), inputs.owner()]);
        let output_count = unsafe { sys::tn_function_output_count(self.raw()) };
        let mut outputs = Outputs::new(owner, output_count)?;
        let raw = unsafe {
            sys::tn_vmap(
                owner.raw(),
                self.raw(),
                inputs.as_ptr(),
                inputs.len(),
                outputs.as_mut_ptr(),
                outputs.len(),
            )
        };
        status(raw)?;
        Ok(outputs.into_tensors())
    }

    /// Runs `self` `length` times. The first `carried` inputs and outputs are its state, which
    /// keeps its types. The other inputs are sliced along axis 0, and the other outputs are
    /// stacked. A `length` of -1 is that of the sliced inputs. With `reverse`, it goes from the
    /// last slice to the first.
    ///
    /// [`Function::scan_with`] overrides `length = -1`, `reverse = false`.
    pub fn scan(&self, inputs: &[impl AsRef<Tensor>], carried: i64) -> Result<Vec<Tensor>> {
        self.scan_with(inputs, carried, -1, false)
    }

    /// [`Function::scan`] without its defaults.
    pub fn scan_with(
        &self,
        inputs: &[impl AsRef<Tensor>],
        carried: i64,
        length: impl Into<Dim>,
        reverse: bool,
    ) -> Result<Vec<Tensor>> {
        let inputs = List::tensors(inputs);
        let length = length.into().raw();
        let owner = Owner::among([self.owner(), inputs.owner()]);
        let output_count = unsafe { sys::tn_function_output_count(self.raw()) };
        let mut outputs = Outputs::new(owner, output_count)?;
        let raw = unsafe {
            sys::tn_scan(
                owner.raw(),
                self.raw(),
                inputs.as_ptr(),
                inputs.len(),
                carried,
                length,
                reverse as i32,
                outputs.as_mut_ptr(),
                outputs.len(),
            )
        };
        status(raw)?;
        Ok(outputs.into_tensors())
    }

    /// Replaces the state `inputs` by what `self` gives for it, for as long as `condition` gives
    /// one true element. It has no gradient.
    pub fn while_loop(
        &self,
        condition: &Function,
        inputs: &[impl AsRef<Tensor>],
    ) -> Result<Vec<Tensor>> {
        let inputs = List::tensors(inputs);
        let owner = Owner::among([self.owner(), condition.owner(), inputs.owner()]);
        let output_count = unsafe { sys::tn_function_output_count(self.raw()) };
        let mut outputs = Outputs::new(owner, output_count)?;
        let raw = unsafe {
            sys::tn_while_loop(
                owner.raw(),
                self.raw(),
                condition.raw(),
                inputs.as_ptr(),
                inputs.len(),
                outputs.as_mut_ptr(),
                outputs.len(),
            )
        };
        status(raw)?;
        Ok(outputs.into_tensors())
    }

    /// Runs `self` on the inputs if the one element of `predicate` is true, and otherwise
    /// `if_false`. Their outputs have the same types.
    pub fn cond(
        &self,
        if_false: &Function,
        predicate: impl Operand,
        inputs: &[impl AsRef<Tensor>],
    ) -> Result<Vec<Tensor>> {
        let predicate = predicate.operand();
        let inputs = List::tensors(inputs);
        let owner =
            Owner::among([self.owner(), if_false.owner(), predicate.owner(), inputs.owner()]);
        let output_count = unsafe { sys::tn_function_output_count(self.raw()) };
        let mut outputs = Outputs::new(owner, output_count)?;
        let raw = unsafe {
            sys::tn_cond(
                owner.raw(),
                self.raw(),
                if_false.raw(),
                predicate.raw(),
                inputs.as_ptr(),
                inputs.len(),
                outputs.as_mut_ptr(),
                outputs.len(),
            )
        };
        status(raw)?;
        Ok(outputs.into_tensors())
    }
}
