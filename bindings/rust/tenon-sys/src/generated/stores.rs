// Generated from bindings/api; do not edit.

//! A store holds tensors and variables by name, and is saved as safetensors. A save writes a new
//! file, syncs it and only then gives it the target's name, so a kill leaves the old file or the
//! new. A target that is a link is replaced, and what it led to is left as it was.

use crate::*;

/// Tensors and variables by name, with text metadata.
pub type tn_store = tn_handle;

extern "C" {
    /// An empty store.
    pub fn tn_store_new(scope: tn_scope) -> tn_store;

    /// Reads a safetensors, GGUF or NumPy .npz file, the JSON index of a sharded checkpoint, or a
    /// folder that has `model.safetensors` or `model.safetensors.index.json`. Floats of 8 or 4 bits
    /// become bf16, exactly. Blocking.
    pub fn tn_store_load(scope: tn_scope, path: *const c_char) -> tn_store;

    /// Copies a store from the contents of a safetensors, GGUF or .npz file. Blocking.
    pub fn tn_store_load_memory(scope: tn_scope, data: *const c_void, bytes: usize) -> tn_store;

    /// Writes a safetensors file, with all the variables as they are at one instant. Blocking.
    pub fn tn_store_save(store: tn_store, path: *const c_char) -> tn_error;

    /// Writes a GGUF file, with all the variables as they are at one instant. Quantised tensors
    /// keep their blocks, and metadata its types. Blocking.
    pub fn tn_store_save_gguf(store: tn_store, path: *const c_char) -> tn_error;

    /// Adds a tensor, or replaces the one of that name. A variable is put as `store_put_variable`
    /// puts it; to keep the value that it has now, put a read of it.
    pub fn tn_store_put(store: tn_store, name: *const c_char, x: tn_tensor) -> tn_error;

    /// Adds a variable itself, which saving reads afresh and restoring assigns.
    pub fn tn_store_put_variable(
        store: tn_store,
        name: *const c_char,
        variable: tn_tensor,
    ) -> tn_error;

    /// The tensor of that name, or a read of the variable.
    pub fn tn_store_get(scope: tn_scope, store: tn_store, name: *const c_char) -> tn_tensor;

    /// Whether a store has a tensor of that name. It gives 1 or 0, or -1 on failure.
    pub fn tn_store_has(store: tn_store, name: *const c_char) -> i32;

    /// Whether a store has a variable of that name. It gives 1 or 0, or -1 on failure.
    pub fn tn_store_has_variable(store: tn_store, name: *const c_char) -> i32;

    /// How many tensors a store has.
    pub fn tn_store_count(store: tn_store) -> i64;

    /// The name of a tensor, counting in the order that they were put or lay in the file.
    pub fn tn_store_name(scope: tn_scope, store: tn_store, index: i64) -> tn_text;

    /// Puts each of another store's tensors and variables, with `prefix` before its name.
    pub fn tn_store_merge(store: tn_store, other: tn_store, prefix: *const c_char) -> tn_error;

    /// Assigns to each variable of a store the tensor of its name in `checkpoint`, converting
    /// floats to its precision. If any are missing, do not fit or would overflow, the error lists
    /// them all and nothing changes. A store with no variables is refused. Blocking.
    pub fn tn_store_restore(store: tn_store, checkpoint: tn_store) -> tn_error;

    /// Sets a piece of text that is saved with the tensors.
    pub fn tn_store_set_metadata(
        store: tn_store,
        key: *const c_char,
        value: *const c_char,
    ) -> tn_error;

    /// The same for a value that a GGUF file holds with a type: an integer or float type such as
    /// "u32" or "f32", "bool" or "string", or an array of one, such as "i32[]". An array is written
    /// in JSON.
    pub fn tn_store_set_typed_metadata(
        store: tn_store,
        key: *const c_char,
        value: *const c_char,
        value_type: *const c_char,
    ) -> tn_error;

    /// The type of that key's value, which is "string" unless it was given another.
    pub fn tn_store_metadata_type(scope: tn_scope, store: tn_store, key: *const c_char) -> tn_text;

    /// The text of that key. An array is written in JSON.
    pub fn tn_store_metadata(scope: tn_scope, store: tn_store, key: *const c_char) -> tn_text;

    /// How many keys of metadata a store has.
    pub fn tn_store_metadata_count(store: tn_store) -> i64;

    /// A key of the metadata, counting in sorted order.
    pub fn tn_store_metadata_key(scope: tn_scope, store: tn_store, index: i64) -> tn_text;

    /// Reads a NumPy .npy file, or the first array of several that were saved to one file.
    /// Blocking.
    pub fn tn_npy_load(scope: tn_scope, path: *const c_char) -> tn_tensor;

    /// Writes a NumPy .npy file, which can hold any type but bf16. Blocking.
    pub fn tn_npy_save(x: tn_tensor, path: *const c_char) -> tn_error;
}
