// Generated from bindings/api; do not edit.

//! Updates replace several variables at once. A program is a graph frozen between placeholders and
//! outputs, which runs without being recorded again. An ONNX file loads as one, and one saves as
//! ONNX.

use crate::support::*;

/// A set of variables with a new value for each.
#[derive(Clone, Debug)]
pub struct Updates(Handle);

impl Holder for Updates {
    fn from_handle(handle: Handle) -> Self {
        Self(handle)
    }

    fn handle(&self) -> &Handle {
        &self.0
    }
}

/// A rule that updates variables from their gradients, with its state.
#[derive(Clone, Debug)]
pub struct Optimizer(Handle);

impl Holder for Optimizer {
    fn from_handle(handle: Handle) -> Self {
        Self(handle)
    }

    fn handle(&self) -> &Handle {
        &self.0
    }
}

/// A frozen graph.
#[derive(Clone, Debug)]
pub struct Program(Handle);

impl Holder for Program {
    fn from_handle(handle: Handle) -> Self {
        Self(handle)
    }

    fn handle(&self) -> &Handle {
        &self.0
    }
}

impl Updates {
    /// An empty set of updates.
    pub fn new(scope: &Scope) -> Result<Updates> {
        let owner = scope.owning();
        owner.try_adopt(unsafe { sys::tn_updates_new(owner.raw()) })
    }

    /// Adds a new value for a variable that the set does not have yet. After a failure, the set can
    /// no longer be applied.
    pub fn add(&self, variable: &Variable, value: impl Operand) -> Result<()> {
        let value = value.operand();
        status(unsafe { sys::tn_updates_add(self.raw(), variable.raw(), value.raw()) })
    }

    /// Computes the new values, and the tensors in `also`, in one plan. Then it stores every value
    /// and empties the set, or on failure stores none.
    ///
    /// [`Updates::apply_with`] overrides `also = NO_TENSORS`.
    pub fn apply(&self) -> Result<()> {
        self.apply_with(NO_TENSORS)
    }

    /// [`Updates::apply`] without its defaults.
    pub fn apply_with(&self, also: &[impl AsRef<Tensor>]) -> Result<()> {
        let also = List::tensors(also);
        status(unsafe { sys::tn_apply(self.raw(), also.as_ptr(), also.len()) })
    }
}

impl Scope {
    /// A tensor with no value, which stands for an input of a program or a function. Its shape may
    /// be symbolic.
    pub fn placeholder(&self, dtype: DType, shape: &(impl Dims + ?Sized)) -> Tensor {
        let shape = shape.raw_dims();
        let owner = self.owning();
        let raw =
            unsafe { sys::tn_placeholder(owner.raw(), dtype as i32, shape.as_ptr(), shape.len()) };
        owner.adopt(raw)
    }
}

impl Program {
    /// Freezes the graph between the placeholders in `inputs` and the `outputs`, with any updates.
    /// Each run reads the variables afresh, and all else is constant.
    pub fn compile(
        inputs: &[impl AsRef<Tensor>],
        outputs: &[impl AsRef<Tensor>],
        updates: Option<&Updates>,
    ) -> Result<Program> {
        let inputs = List::tensors(inputs);
        let outputs = List::tensors(outputs);
        let owner = Owner::among([inputs.owner(), outputs.owner(), updates.owner()]);
        let raw = unsafe {
            sys::tn_compile(
                owner.raw(),
                inputs.as_ptr(),
                inputs.len(),
                outputs.as_ptr(),
                outputs.len(),
                updates.raw(),
            )
        };
        owner.try_adopt(raw)
    }

    /// Reads an ONNX model, with any external data beside it. A run takes the graph's inputs in the
    /// file's order, less those that have an initializer.
    pub fn load(scope: &Scope, path: impl AsRef<Path>) -> Result<Program> {
        let path = c_path("path", path)?;
        let owner = scope.owning();
        owner.try_adopt(unsafe { sys::tn_program_load(owner.raw(), path.as_ptr()) })
    }

    /// Copies a program from the contents of an ONNX file that has no external data.
    pub fn load_memory(scope: &Scope, data: &[u8]) -> Result<Program> {
        let owner = scope.owning();
        let raw =
            unsafe { sys::tn_program_load_memory(owner.raw(), data.as_ptr().cast(), data.len()) };
        owner.try_adopt(raw)
    }

    /// Writes an ONNX file, with all the variables as they are at one instant. Weights past 2 GiB
    /// go in a file beside it. The program may have no updates, custom ops or complex numbers.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = c_path("path", path)?;
        status(unsafe { sys::tn_program_save(self.raw(), path.as_ptr()) })
    }

    /// A model's tensors by its file's names, or a compiled program's variables. Nothing is copied,
    /// and putting another in the store does not change the program.
    pub fn weights(&self) -> Result<Store> {
        let owner = self.owner();
        owner.try_adopt(unsafe { sys::tn_program_weights(owner.raw(), self.raw()) })
    }

    /// The program as a function, with `replacements` in place of the weights of those names. Each
    /// has its weight's type and shape, and may be a variable or be computed from some, which then
    /// get gradients.
    pub fn function(&self, replacements: Option<&Store>) -> Result<Function> {
        let owner = Owner::among([self.owner(), replacements.owner()]);
        let raw = unsafe { sys::tn_program_function(owner.raw(), self.raw(), replacements.raw()) };
        owner.try_adopt(raw)
    }

    /// A loaded model with the present values of `replacements` in place of the weights of those
    /// names. It keeps the model's graph, names and metadata, and so is the one to save after
    /// training.
    pub fn with_weights(&self, replacements: &Store) -> Result<Program> {
        let owner = Owner::among([self.owner(), replacements.owner()]);
        let raw =
            unsafe { sys::tn_program_with_weights(owner.raw(), self.raw(), replacements.raw()) };
        owner.try_adopt(raw)
    }

    /// How many inputs a run takes.
    pub fn input_count(&self) -> Result<i64> {
        let query = Query::new("program_input_count", self.raw());
        query.number(unsafe { sys::tn_program_input_count(self.raw()) })
    }

    /// How many outputs a run gives.
    pub fn output_count(&self) -> Result<i64> {
        let query = Query::new("program_output_count", self.raw());
        query.number(unsafe { sys::tn_program_output_count(self.raw()) })
    }

    /// The name that a model's file gives an input. It is empty for a compiled program.
    pub fn input_name(&self, index: i64) -> Result<String> {
        let owner = self.owner();
        text(unsafe { sys::tn_program_input_name(owner.raw(), self.raw(), index) })
    }

    /// The name that a model's file gives an output. It is empty for a compiled program.
    pub fn output_name(&self, index: i64) -> Result<String> {
        let owner = self.owner();
        text(unsafe { sys::tn_program_output_name(owner.raw(), self.raw(), index) })
    }

    /// A new placeholder with an input's type and dimensions, which may be symbolic. It fails if a
    /// model's file leaves the rank open.
    pub fn input(&self, index: i64) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_program_input(owner.raw(), self.raw(), index) })
    }

    /// A new placeholder with an output's type and dimensions. Where those come from the data, they
    /// are what a model's file declares, and it fails if that leaves the rank open.
    pub fn output(&self, index: i64) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_program_output(owner.raw(), self.raw(), index) })
    }

    /// An input's element type, which is known even if its rank is not.
    pub fn input_dtype(&self, index: i64) -> Result<DType> {
        let query = Query::new("program_input_dtype", self.raw());
        query.constant(unsafe { sys::tn_program_input_dtype(self.raw(), index) })
    }

    /// An output's element type, which is known even if its rank is not.
    pub fn output_dtype(&self, index: i64) -> Result<DType> {
        let query = Query::new("program_output_dtype", self.raw());
        query.constant(unsafe { sys::tn_program_output_dtype(self.raw(), index) })
    }

    /// The text of that key. A model has its file's own keys, and others such as "opset" and
    /// "producer_name", less any that are empty.
    pub fn metadata(&self, key: &str) -> Result<String> {
        let key = c_string("key", key)?;
        let owner = self.owner();
        text(unsafe { sys::tn_program_metadata(owner.raw(), self.raw(), key.as_ptr()) })
    }

    /// How many keys of metadata a program has.
    pub fn metadata_count(&self) -> Result<i64> {
        let query = Query::new("program_metadata_count", self.raw());
        query.number(unsafe { sys::tn_program_metadata_count(self.raw()) })
    }

    /// A key of the metadata, counting in sorted order.
    pub fn metadata_key(&self, index: i64) -> Result<String> {
        let owner = self.owner();
        text(unsafe { sys::tn_program_metadata_key(owner.raw(), self.raw(), index) })
    }

    /// Runs a program, and applies its updates. The outputs hold values and no history.
    pub fn run(&self, inputs: &[impl AsRef<Tensor>]) -> Result<Vec<Tensor>> {
        let inputs = List::tensors(inputs);
        let owner = Owner::among([self.owner(), inputs.owner()]);
        let output_count = unsafe { sys::tn_program_output_count(self.raw()) };
        let mut outputs = Outputs::new(owner, output_count)?;
        let raw = unsafe {
            sys::tn_run(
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

    /// The same program over other variables, such as a second conversation's attention cache. Each
    /// of `variables` gives way to its counterpart, which has its type and shape. The two share
    /// their plans.
    pub fn rebind(
        &self,
        variables: &[impl AsRef<Variable>],
        replacements: &[impl AsRef<Variable>],
    ) -> Result<Program> {
        let variables = List::variables(variables);
        let replacements = List::variables(replacements);
        let owner = Owner::among([self.owner(), variables.owner(), replacements.owner()]);
        let raw = unsafe {
            sys::tn_program_rebind(
                owner.raw(),
                self.raw(),
                variables.as_ptr(),
                variables.len(),
                replacements.as_ptr(),
                replacements.len(),
            )
        };
        owner.try_adopt(raw)
    }
}
