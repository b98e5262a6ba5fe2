// Code generated from bindings/api. DO NOT EDIT.

package tenon

// #include <tenon.h>
import "C"

// Store: Tensors and variables by name, with text metadata.
type Store struct{ object }

func (s *Store) held() *object {
	if s == nil {
		return nil
	}
	return &s.object
}

// NewStore returns an empty store.
func NewStore(owner Owner) (*Store, error) {
	c := begin(owner)
	defer c.end()
	return adopt[Store](&c, C.tn_store_new(c.owner()))
}

// LoadStore reads a safetensors, GGUF or NumPy .npz file, the JSON index of a sharded checkpoint,
// or a folder that has model.safetensors or model.safetensors.index.json. Floats of 8 or 4 bits
// become bf16, exactly.
func LoadStore(owner Owner, path string) (*Store, error) {
	cPath, err := cString("path", path)
	if err != nil {
		return nil, err
	}
	c := begin(owner)
	defer c.end()
	c.computes = true
	return adopt[Store](&c, C.tn_store_load(c.owner(), cPath))
}

// LoadStoreMemory copies a store from the contents of a safetensors, GGUF or .npz file.
func LoadStoreMemory(owner Owner, data []byte) (*Store, error) {
	c := begin(owner)
	defer c.end()
	c.computes = true
	return adopt[Store](&c, C.tn_store_load_memory(c.owner(), pointer(data), C.size_t(len(data))))
}

// Save writes a safetensors file, with all the variables as they are at one instant.
func (s *Store) Save(path string) error {
	cPath, err := cString("path", path)
	if err != nil {
		return err
	}
	c := begin(s)
	defer c.end()
	c.computes = true
	return c.status(C.tn_store_save(c.pass(s), cPath))
}

// SaveGguf writes a GGUF file, with all the variables as they are at one instant. Quantised tensors
// keep their blocks, and metadata its types.
func (s *Store) SaveGguf(path string) error {
	cPath, err := cString("path", path)
	if err != nil {
		return err
	}
	c := begin(s)
	defer c.end()
	c.computes = true
	return c.status(C.tn_store_save_gguf(c.pass(s), cPath))
}

// Put adds a tensor, or replaces the one of that name. A variable is put as store_put_variable puts
// it; to keep the value that it has now, put a read of it.
func (s *Store) Put(name string, x Operand) error {
	cName, err := cString("name", name)
	if err != nil {
		return err
	}
	c := begin(s, x)
	defer c.end()
	return status(C.tn_store_put(c.pass(s), cName, c.pass(x)))
}

// PutVariable adds a variable itself, which saving reads afresh and restoring assigns.
func (s *Store) PutVariable(name string, variable *Variable) error {
	cName, err := cString("name", name)
	if err != nil {
		return err
	}
	c := begin(s, variable)
	defer c.end()
	return status(C.tn_store_put_variable(c.pass(s), cName, c.pass(variable)))
}

// Get returns the tensor of that name, or a read of the variable.
func (s *Store) Get(name string) (*Tensor, error) {
	cName, err := cString("name", name)
	if err != nil {
		return nil, err
	}
	c := begin(s)
	defer c.end()
	return c.checkedTensor(C.tn_store_get(c.owner(), c.pass(s), cName))
}

// Has reports whether a store has a tensor of that name.
func (s *Store) Has(name string) (bool, error) {
	cName, err := cString("name", name)
	if err != nil {
		return false, err
	}
	c := begin(s)
	defer c.end()
	return c.truth("store_has", C.tn_store_has(c.pass(s), cName))
}

// HasVariable reports whether a store has a variable of that name.
func (s *Store) HasVariable(name string) (bool, error) {
	cName, err := cString("name", name)
	if err != nil {
		return false, err
	}
	c := begin(s)
	defer c.end()
	return c.truth("store_has_variable", C.tn_store_has_variable(c.pass(s), cName))
}

// Count returns how many tensors a store has.
func (s *Store) Count() (int, error) {
	c := begin(s)
	defer c.end()
	return answer(&c, "store_count", int(C.tn_store_count(c.pass(s))))
}

// Name returns the name of a tensor, counting in the order that they were put or lay in the file.
func (s *Store) Name(index int) (string, error) {
	c := begin(s)
	defer c.end()
	return c.checkedText(C.tn_store_name(c.owner(), c.pass(s), C.int64_t(index)))
}

// Merge puts each of another store's tensors and variables, with prefix before its name.
func (s *Store) Merge(other *Store, prefix string) error {
	cPrefix, err := cString("prefix", prefix)
	if err != nil {
		return err
	}
	c := begin(s, other)
	defer c.end()
	return status(C.tn_store_merge(c.pass(s), c.pass(other), cPrefix))
}

// Restore assigns to each variable of a store the tensor of its name in checkpoint, converting
// floats to its precision. If any are missing, do not fit or would overflow, the error lists them
// all and nothing changes. A store with no variables is refused.
func (s *Store) Restore(checkpoint *Store) error {
	c := begin(s, checkpoint)
	defer c.end()
	c.computes = true
	return c.status(C.tn_store_restore(c.pass(s), c.pass(checkpoint)))
}

// SetMetadata sets a piece of text that is saved with the tensors.
func (s *Store) SetMetadata(key, value string) error {
	cKey, err := cString("key", key)
	if err != nil {
		return err
	}
	cValue, err := cString("value", value)
	if err != nil {
		return err
	}
	c := begin(s)
	defer c.end()
	return status(C.tn_store_set_metadata(c.pass(s), cKey, cValue))
}

// SetTypedMetadata does the same for a value that a GGUF file holds with a type: an integer or
// float type such as "u32" or "f32", "bool" or "string", or an array of one, such as "i32[]". An
// array is written in JSON.
func (s *Store) SetTypedMetadata(key, value, valueType string) error {
	cKey, err := cString("key", key)
	if err != nil {
		return err
	}
	cValue, err := cString("value", value)
	if err != nil {
		return err
	}
	cValueType, err := cString("value_type", valueType)
	if err != nil {
		return err
	}
	c := begin(s)
	defer c.end()
	return status(C.tn_store_set_typed_metadata(c.pass(s), cKey, cValue, cValueType))
}

// MetadataType returns the type of that key's value, which is "string" unless it was given another.
func (s *Store) MetadataType(key string) (string, error) {
	cKey, err := cString("key", key)
	if err != nil {
		return "", err
	}
	c := begin(s)
	defer c.end()
	return c.checkedText(C.tn_store_metadata_type(c.owner(), c.pass(s), cKey))
}

// Metadata returns the text of that key. An array is written in JSON.
func (s *Store) Metadata(key string) (string, error) {
	cKey, err := cString("key", key)
	if err != nil {
		return "", err
	}
	c := begin(s)
	defer c.end()
	return c.checkedText(C.tn_store_metadata(c.owner(), c.pass(s), cKey))
}

// MetadataCount returns how many keys of metadata a store has.
func (s *Store) MetadataCount() (int, error) {
	c := begin(s)
	defer c.end()
	return answer(&c, "store_metadata_count", int(C.tn_store_metadata_count(c.pass(s))))
}

// MetadataKey returns a key of the metadata, counting in sorted order.
func (s *Store) MetadataKey(index int) (string, error) {
	c := begin(s)
	defer c.end()
	return c.checkedText(C.tn_store_metadata_key(c.owner(), c.pass(s), C.int64_t(index)))
}

// NpyLoad reads a NumPy .npy file, or the first array of several that were saved to one file.
func (s *Scope) NpyLoad(path string) (*Tensor, error) {
	cPath, err := cString("path", path)
	if err != nil {
		return nil, err
	}
	c := begin(s)
	defer c.end()
	c.computes = true
	return c.checkedTensor(C.tn_npy_load(c.owner(), cPath))
}

// NpySave writes a NumPy .npy file, which can hold any type but bf16.
func (t *Tensor) NpySave(path string) error {
	cPath, err := cString("path", path)
	if err != nil {
		return err
	}
	c := begin(t)
	defer c.end()
	c.computes = true
	return c.status(C.tn_npy_save(c.pass(t), cPath))
}
