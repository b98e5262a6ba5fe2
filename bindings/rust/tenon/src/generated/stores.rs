// Generated from bindings/api; do not edit.

//! A store holds tensors and variables by name, and is saved as safetensors. A save writes a new
//! file, syncs it and only then gives it the target's name, so a kill leaves the old file or the
//! new. A target that is a link is replaced, and what it led to is left as it was.

use crate::support::*;

/// Tensors and variables by name, with text metadata.
#[derive(Clone, Debug)]
pub struct Store(Handle);

impl Holder for Store {
    fn from_handle(handle: Handle) -> Self {
        Self(handle)
    }

    fn handle(&self) -> &Handle {
        &self.0
    }
}

impl Store {
    /// An empty store.
    pub fn new(scope: &Scope) -> Result<Store> {
        let owner = scope.owning();
        owner.try_adopt(unsafe { sys::tn_store_new(owner.raw()) })
    }

    /// Reads a safetensors, GGUF or NumPy .npz file, the JSON index of a sharded checkpoint, or a
    /// folder that has `model.safetensors` or `model.safetensors.index.json`. Floats of 8 or 4 bits
    /// become bf16, exactly.
    pub fn load(scope: &Scope, path: impl AsRef<Path>) -> Result<Store> {
        let path = c_path("path", path)?;
        let owner = scope.owning();
        owner.try_adopt(unsafe { sys::tn_store_load(owner.raw(), path.as_ptr()) })
    }

    /// Copies a store from the contents of a safetensors, GGUF or .npz file.
    pub fn load_memory(scope: &Scope, data: &[u8]) -> Result<Store> {
        let owner = scope.owning();
        let raw =
            unsafe { sys::tn_store_load_memory(owner.raw(), data.as_ptr().cast(), data.len()) };
        owner.try_adopt(raw)
    }

    /// Writes a safetensors file, with all the variables as they are at one instant.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = c_path("path", path)?;
        status(unsafe { sys::tn_store_save(self.raw(), path.as_ptr()) })
    }

    /// Writes a GGUF file, with all the variables as they are at one instant. Quantised tensors
    /// keep their blocks, and metadata its types.
    pub fn save_gguf(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = c_path("path", path)?;
        status(unsafe { sys::tn_store_save_gguf(self.raw(), path.as_ptr()) })
    }

    /// Adds a tensor, or replaces the one of that name. A variable is put as `store_put_variable`
    /// puts it; to keep the value that it has now, put a read of it.
    pub fn put(&self, name: &str, x: impl Operand) -> Result<()> {
        let name = c_string("name", name)?;
        let x = x.operand();
        status(unsafe { sys::tn_store_put(self.raw(), name.as_ptr(), x.raw()) })
    }

    /// Adds a variable itself, which saving reads afresh and restoring assigns.
    pub fn put_variable(&self, name: &str, variable: &Variable) -> Result<()> {
        let name = c_string("name", name)?;
        status(unsafe { sys::tn_store_put_variable(self.raw(), name.as_ptr(), variable.raw()) })
    }

    /// The tensor of that name, or a read of the variable.
    pub fn get(&self, name: &str) -> Result<Tensor> {
        let name = c_string("name", name)?;
        let owner = self.owner();
        owner.try_adopt(unsafe { sys::tn_store_get(owner.raw(), self.raw(), name.as_ptr()) })
    }

    /// Whether a store has a tensor of that name.
    pub fn has(&self, name: &str) -> Result<bool> {
        let name = c_string("name", name)?;
        let query = Query::new("store_has", self.raw());
        query.flag(unsafe { sys::tn_store_has(self.raw(), name.as_ptr()) })
    }

    /// Whether a store has a variable of that name.
    pub fn has_variable(&self, name: &str) -> Result<bool> {
        let name = c_string("name", name)?;
        let query = Query::new("store_has_variable", self.raw());
        query.flag(unsafe { sys::tn_store_has_variable(self.raw(), name.as_ptr()) })
    }

    /// How many tensors a store has.
    pub fn count(&self) -> Result<i64> {
        let query = Query::new("store_count", self.raw());
        query.number(unsafe { sys::tn_store_count(self.raw()) })
    }

    /// The name of a tensor, counting in the order that they were put or lay in the file.
    pub fn name(&self, index: i64) -> Result<String> {
        let owner = self.owner();
        text(unsafe { sys::tn_store_name(owner.raw(), self.raw(), index) })
    }

    /// Puts each of another store's tensors and variables, with `prefix` before its name.
    pub fn merge(&self, other: &Store, prefix: &str) -> Result<()> {
        let prefix = c_string("prefix", prefix)?;
        status(unsafe { sys::tn_store_merge(self.raw(), other.raw(), prefix.as_ptr()) })
    }

    /// Assigns to each variable of a store the tensor of its name in `checkpoint`, converting
    /// floats to its precision. If any are missing, do not fit or would overflow, the error lists
    /// them all and nothing changes. A store with no variables is refused.
    pub fn restore(&self, checkpoint: &Store) -> Result<()> {
        status(unsafe { sys::tn_store_restore(self.raw(), checkpoint.raw()) })
    }

    /// Sets a piece of text that is saved with the tensors.
    pub fn set_metadata(&self, key: &str, value: &str) -> Result<()> {
        let key = c_string("key", key)?;
        let value = c_string("value", value)?;
        status(unsafe { sys::tn_store_set_metadata(self.raw(), key.as_ptr(), value.as_ptr()) })
    }

    /// The same for a value that a GGUF file holds with a type: an integer or float type such as
    /// "u32" or "f32", "bool" or "string", or an array of one, such as "i32[]". An array is written
    /// in JSON.
    pub fn set_typed_metadata(&self, key: &str, value: &str, value_type: &str) -> Result<()> {
        let key = c_string("key", key)?;
        let value = c_string("value", value)?;
        let value_type = c_string("value_type", value_type)?;
        let raw = unsafe {
            sys::tn_store_set_typed_metadata(
                self.raw(),
                key.as_ptr(),
                value.as_ptr(),
                value_type.as_ptr(),
            )
        };
        status(raw)
    }

    /// The type of that key's value, which is "string" unless it was given another.
    pub fn metadata_type(&self, key: &str) -> Result<String> {
        let key = c_string("key", key)?;
        let owner = self.owner();
        text(unsafe { sys::tn_store_metadata_type(owner.raw(), self.raw(), key.as_ptr()) })
    }

    /// The text of that key. An array is written in JSON.
    pub fn metadata(&self, key: &str) -> Result<String> {
        let key = c_string("key", key)?;
        let owner = self.owner();
        text(unsafe { sys::tn_store_metadata(owner.raw(), self.raw(), key.as_ptr()) })
    }

    /// How many keys of metadata a store has.
    pub fn metadata_count(&self) -> Result<i64> {
        let query = Query::new("store_metadata_count", self.raw());
        query.number(unsafe { sys::tn_store_metadata_count(self.raw()) })
    }

    /// A key of the metadata, counting in sorted order.
    pub fn metadata_key(&self, index: i64) -> Result<String> {
        let owner = self.owner();
        text(unsafe { sys::tn_store_metadata_key(owner.raw(), self.raw(), index) })
    }
}

impl Scope {
    /// Reads a NumPy .npy file, or the first array of several that were saved to one file.
    pub fn npy_load(&self, path: impl AsRef<Path>) -> Result<Tensor> {
        let path = c_path("path", path)?;
        let owner = self.owning();
        owner.try_adopt(unsafe { sys::tn_npy_load(owner.raw(), path.as_ptr()) })
    }
}

impl Tensor {
    /// Writes a NumPy .npy file, which can hold any type but bf16.
    pub fn npy_save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = c_path("path", path)?;
        status(unsafe { sys::tn_npy_save(self.raw(), path.as_ptr()) })
    }
}
