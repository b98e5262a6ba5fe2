// Code generated from bindings/api. DO NOT EDIT.

package tenon

// #include <tenon.h>
import "C"

// Updates is a set of variables with a new value for each.
type Updates struct{ object }

func (u *Updates) held() *object {
	if u == nil {
		return nil
	}
	return &u.object
}

// Optimizer is a rule that updates variables from their gradients, with its state.
type Optimizer struct{ object }

func (o *Optimizer) held() *object {
	if o == nil {
		return nil
	}
	return &o.object
}

// Program is a frozen graph.
type Program struct{ object }

func (p *Program) held() *object {
	if p == nil {
		return nil
	}
	return &p.object
}

// NewUpdates returns an empty set of updates.
func NewUpdates(owner Owner) (*Updates, error) {
	c := begin(owner)
	defer c.end()
	return adopt[Updates](&c, C.tn_updates_new(c.owner()))
}

// Add adds a new value for a variable that the set does not have yet. After a failure, the set can
// no longer be applied.
func (u *Updates) Add(variable *Variable, value Operand) error {
	c := begin(u, variable, value)
	defer c.end()
	return status(C.tn_updates_add(c.pass(u), c.pass(variable), c.pass(value)))
}

// Apply computes the new values, and the tensors in also, in one plan. Then it stores every value
// and empties the set, or on failure stores none.
//
// ApplyWith overrides also = nil.
func (u *Updates) Apply() error {
	return u.ApplyWith(nil)
}

// ApplyWith is Apply without its defaults.
func (u *Updates) ApplyWith(also []*Tensor) error {
	c := begin(u, list(also))
	defer c.end()
	c.computes = true
	return c.status(C.tn_apply(c.pass(u), handles(also), C.size_t(len(also))))
}

// Placeholder returns a tensor with no value, which stands for an input of a program or a function.
// Its shape may be symbolic.
func (s *Scope) Placeholder(dtype DType, shape ...int) *Tensor {
	c := begin(s)
	defer c.end()
	return c.tensor(C.tn_placeholder(c.owner(), C.tn_dtype(dtype), (*C.int64_t)(pointer(shape)),
		C.size_t(len(shape))))
}

// Compile freezes the graph between the placeholders in inputs and the outputs, with any updates.
// Each run reads the variables afresh, and all else is constant. Pass nil for no updates.
func Compile(inputs, outputs []*Tensor, updates *Updates) (*Program, error) {
	c := begin(list(inputs), list(outputs), updates)
	defer c.end()
	c.computes = true
	return adopt[Program](&c, C.tn_compile(c.owner(), handles(inputs), C.size_t(len(inputs)),
		handles(outputs), C.size_t(len(outputs)), c.pass(updates)))
}

// LoadProgram reads an ONNX model, with any external data beside it. A run takes the graph's inputs
// in the file's order, less those that have an initializer.
func LoadProgram(owner Owner, path string) (*Program, error) {
	cPath, err := cString("path", path)
	if err != nil {
		return nil, err
	}
	c := begin(owner)
	defer c.end()
	c.computes = true
	return adopt[Program](&c, C.tn_program_load(c.owner(), cPath))
}

// LoadProgramMemory copies a program from the contents of an ONNX file that has no external data.
func LoadProgramMemory(owner Owner, data []byte) (*Program, error) {
	c := begin(owner)
	defer c.end()
	c.computes = true
	return adopt[Program](&c, C.tn_program_load_memory(c.owner(), pointer(data),
		C.size_t(len(data))))
}

// Save writes an ONNX file, with all the variables as they are at one instant. Weights past 2 GiB
// go in a file beside it. The program may have no updates, custom ops or complex numbers.
func (p *Program) Save(path string) error {
	cPath, err := cString("path", path)
	if err != nil {
		return err
	}
	c := begin(p)
	defer c.end()
	c.computes = true
	return status(C.tn_program_save(c.pass(p), cPath))
}

// Weights returns a model's tensors by its file's names, or a compiled program's variables. Nothing
// is copied, and putting another in the store does not change the program.
func (p *Program) Weights() (*Store, error) {
	c := begin(p)
	defer c.end()
	c.computes = true
	return adopt[Store](&c, C.tn_program_weights(c.owner(), c.pass(p)))
}

// Function returns the program as a function, with replacements in place of the weights of those
// names. Each has its weight's type and shape, and may be a variable or be computed from some,
// which then get gradients. Pass nil for no replacements.
func (p *Program) Function(replacements *Store) (*Function, error) {
	c := begin(p, replacements)
	defer c.end()
	c.computes = true
	return adopt[Function](&c, C.tn_program_function(c.owner(), c.pass(p), c.pass(replacements)))
}

// WithWeights returns a loaded model with the present values of replacements in place of the
// weights of those names. It keeps the model's graph, names and metadata, and so is the one to save
// after training.
func (p *Program) WithWeights(replacements *Store) (*Program, error) {
	c := begin(p, replacements)
	defer c.end()
	c.computes = true
	return adopt[Program](&c, C.tn_program_with_weights(c.owner(), c.pass(p), c.pass(replacements)))
}

// InputCount returns how many inputs a run takes.
func (p *Program) InputCount() (int, error) {
	c := begin(p)
	defer c.end()
	return answer(&c, "program_input_count", int(C.tn_program_input_count(c.pass(p))))
}

// OutputCount returns how many outputs a run gives.
func (p *Program) OutputCount() (int, error) {
	c := begin(p)
	defer c.end()
	return answer(&c, "program_output_count", int(C.tn_program_output_count(c.pass(p))))
}

// InputName returns the name that a model's file gives an input. It is empty for a compiled
// program.
func (p *Program) InputName(index int) (string, error) {
	c := begin(p)
	defer c.end()
	return c.checkedText(C.tn_program_input_name(c.owner(), c.pass(p), C.int64_t(index)))
}

// OutputName returns the name that a model's file gives an output. It is empty for a compiled
// program.
func (p *Program) OutputName(index int) (string, error) {
	c := begin(p)
	defer c.end()
	return c.checkedText(C.tn_program_output_name(c.owner(), c.pass(p), C.int64_t(index)))
}

// Input returns a new placeholder with an input's type and dimensions, which may be symbolic. It
// fails if a model's file leaves the rank open.
func (p *Program) Input(index int) *Tensor {
	c := begin(p)
	defer c.end()
	return c.tensor(C.tn_program_input(c.owner(), c.pass(p), C.int64_t(index)))
}

// Output returns a new placeholder with an output's type and dimensions. Where those come from the
// data, they are what a model's file declares, and it fails if that leaves the rank open.
func (p *Program) Output(index int) *Tensor {
	c := begin(p)
	defer c.end()
	return c.tensor(C.tn_program_output(c.owner(), c.pass(p), C.int64_t(index)))
}

// InputDType returns an input's element type, which is known even if its rank is not.
func (p *Program) InputDType(index int) (DType, error) {
	c := begin(p)
	defer c.end()
	return answer(&c, "program_input_dtype", DType(C.tn_program_input_dtype(c.pass(p),
		C.int64_t(index))))
}

// OutputDType returns an output's element type, which is known even if its rank is not.
func (p *Program) OutputDType(index int) (DType, error) {
	c := begin(p)
	defer c.end()
	return answer(&c, "program_output_dtype", DType(C.tn_program_output_dtype(c.pass(p),
		C.int64_t(index))))
}

// Metadata returns the text of that key. A model has its file's own keys, and others such as
// "opset" and "producer_name", less any that are empty.
func (p *Program) Metadata(key string) (string, error) {
	cKey, err := cString("key", key)
	if err != nil {
		return "", err
	}
	c := begin(p)
	defer c.end()
	return c.checkedText(C.tn_program_metadata(c.owner(), c.pass(p), cKey))
}

// MetadataCount returns how many keys of metadata a program has.
func (p *Program) MetadataCount() (int, error) {
	c := begin(p)
	defer c.end()
	return answer(&c, "program_metadata_count", int(C.tn_program_metadata_count(c.pass(p))))
}

// MetadataKey returns a key of the metadata, counting in sorted order.
func (p *Program) MetadataKey(index int) (string, error) {
	c := begin(p)
	defer c.end()
	return c.checkedText(C.tn_program_metadata_key(c.owner(), c.pass(p), C.int64_t(index)))
}

// Rebind returns the same program over other variables, such as a second conversation's attention
// cache. Each of variables gives way to its counterpart, which has its type and shape. The two
// share their plans.
func (p *Program) Rebind(variables, replacements []*Variable) (*Program, error) {
	c := begin(p, list(variables), list(replacements))
	defer c.end()
	return adopt[Program](&c, C.tn_program_rebind(c.owner(), c.pass(p), handles(variables),
		C.size_t(len(variables)), handles(replacements), C.size_t(len(replacements))))
}
