// Generated from bindings/api; do not edit.

//! Reading and writing at positions that tensors give. Indices have any integer type. One that is
//! out of range, as every negative one is, fails the evaluation with `TN_INDEX_OUT_OF_RANGE`.
//! Writes to one element apply in the indices' row-major order, and what is written is cast to the
//! type of `x`.

use crate::support::*;

/// What a scatter does with an element and its update.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[repr(i32)]
pub enum ScatterMode {
    /// Replaces the element. Only the last update gets a gradient.
    Set = sys::TN_SCATTER_SET,
    Add = sys::TN_SCATTER_ADD,
    /// Keeps the larger, or NaN. Ties share the gradient evenly.
    Max = sys::TN_SCATTER_MAX,
    /// Keeps the smaller, or NaN. Ties share the gradient evenly.
    Min = sys::TN_SCATTER_MIN,
}

impl Constant for ScatterMode {
    fn from_raw(raw: i32) -> Option<Self> {
        match raw {
            sys::TN_SCATTER_SET => Some(Self::Set),
            sys::TN_SCATTER_ADD => Some(Self::Add),
            sys::TN_SCATTER_MAX => Some(Self::Max),
            sys::TN_SCATTER_MIN => Some(Self::Min),
            _ => None,
        }
    }
}

impl Tensor {
    /// The slices of `self` at `indices` along `axis`, which is replaced by all the axes of
    /// `indices`.
    ///
    /// [`Tensor::index_select_with`] overrides `axis = 0`.
    pub fn index_select(&self, indices: impl Operand) -> Tensor {
        self.index_select_with(indices, 0)
    }

    /// [`Tensor::index_select`] without its defaults.
    pub fn index_select_with(&self, indices: impl Operand, axis: i64) -> Tensor {
        let indices = indices.operand();
        let owner = Owner::among([self.owner(), indices.owner()]);
        owner.adopt(unsafe { sys::tn_index_select(owner.raw(), self.raw(), indices.raw(), axis) })
    }

    /// `self` with `source` added to the slices that `index_select` would choose. `source`
    /// broadcasts to their shape.
    ///
    /// [`Tensor::index_add_with`] overrides `axis = 0`.
    pub fn index_add(&self, indices: impl Operand, source: impl Operand) -> Tensor {
        self.index_add_with(indices, source, 0)
    }

    /// [`Tensor::index_add`] without its defaults.
    pub fn index_add_with(&self, indices: impl Operand, source: impl Operand, axis: i64) -> Tensor {
        let indices = indices.operand();
        let source = source.operand();
        let owner = Owner::among([self.owner(), indices.owner(), source.owner()]);
        let raw = unsafe {
            sys::tn_index_add(owner.raw(), self.raw(), indices.raw(), source.raw(), axis)
        };
        owner.adopt(raw)
    }

    /// The rows of `self` at `indices`. The row `padding_index` gets no gradient; -1 means none.
    ///
    /// [`Tensor::embedding_with`] overrides `padding_index = -1`.
    pub fn embedding(&self, indices: impl Operand) -> Tensor {
        self.embedding_with(indices, -1)
    }

    /// [`Tensor::embedding`] without its defaults.
    pub fn embedding_with(&self, indices: impl Operand, padding_index: i64) -> Tensor {
        let indices = indices.operand();
        let owner = Owner::among([self.owner(), indices.owner()]);
        let raw =
            unsafe { sys::tn_embedding(owner.raw(), self.raw(), indices.raw(), padding_index) };
        owner.adopt(raw)
    }

    /// One element along `axis` for each index. `indices` has the rank of `self`, and the two
    /// broadcast on the other axes.
    pub fn take_along_axis(&self, indices: impl Operand, axis: i64) -> Tensor {
        let indices = indices.operand();
        let owner = Owner::among([self.owner(), indices.owner()]);
        let raw = unsafe { sys::tn_take_along_axis(owner.raw(), self.raw(), indices.raw(), axis) };
        owner.adopt(raw)
    }

    /// `self` with `values` written where `take_along_axis` would read. `values` broadcasts to the
    /// indices.
    ///
    /// [`Tensor::put_along_axis_with`] overrides `mode = ScatterMode::Set`.
    pub fn put_along_axis(&self, indices: impl Operand, values: impl Operand, axis: i64) -> Tensor {
        self.put_along_axis_with(indices, values, axis, ScatterMode::Set)
    }

    /// [`Tensor::put_along_axis`] without its defaults.
    pub fn put_along_axis_with(
        &self,
        indices: impl Operand,
        values: impl Operand,
        axis: i64,
        mode: ScatterMode,
    ) -> Tensor {
        let indices = indices.operand();
        let values = values.operand();
        let owner = Owner::among([self.owner(), indices.owner(), values.owner()]);
        let raw = unsafe {
            sys::tn_put_along_axis(
                owner.raw(),
                self.raw(),
                indices.raw(),
                values.raw(),
                axis,
                mode as i32,
            )
        };
        owner.adopt(raw)
    }

    /// Adds a last axis of `classes` elements, which are 1 at each index and 0 elsewhere.
    ///
    /// [`Tensor::one_hot_with`] overrides `dtype = DType::I64`.
    pub fn one_hot(&self, classes: impl Into<Dim>) -> Tensor {
        self.one_hot_with(classes, DType::I64)
    }

    /// [`Tensor::one_hot`] without its defaults.
    pub fn one_hot_with(&self, classes: impl Into<Dim>, dtype: DType) -> Tensor {
        let classes = classes.into().raw();
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_one_hot(owner.raw(), self.raw(), classes, dtype as i32) })
    }

    /// The block of the given sizes that begins at `starts`, a vector with an entry for each axis.
    /// Other starts use the same plan.
    pub fn dynamic_slice(&self, starts: impl Operand, sizes: &(impl Dims + ?Sized)) -> Tensor {
        let starts = starts.operand();
        let sizes = sizes.raw_dims();
        let owner = Owner::among([self.owner(), starts.owner()]);
        let raw = unsafe {
            sys::tn_dynamic_slice(
                owner.raw(),
                self.raw(),
                starts.raw(),
                sizes.as_ptr(),
                sizes.len(),
            )
        };
        owner.adopt(raw)
    }

    /// `self` with `update` written into the block that begins at `starts`.
    pub fn dynamic_update_slice(&self, update: impl Operand, starts: impl Operand) -> Tensor {
        let update = update.operand();
        let starts = starts.operand();
        let owner = Owner::among([self.owner(), update.owner(), starts.owner()]);
        let raw = unsafe {
            sys::tn_dynamic_update_slice(owner.raw(), self.raw(), update.raw(), starts.raw())
        };
        owner.adopt(raw)
    }

    /// StableHLO's `gather`: a window of `slice_sizes` at each index vector. The lists are its
    /// `offset_dims`, `collapsed_slice_dims`, `operand_batching_dims`,
    /// `start_indices_batching_dims` and `start_index_map`.
    pub fn gather(
        &self,
        indices: impl Operand,
        offset_axes: &[i64],
        collapsed_axes: &[i64],
        operand_batch_axes: &[i64],
        index_batch_axes: &[i64],
        index_map: &[i64],
        index_vector_axis: i64,
        slice_sizes: &(impl Dims + ?Sized),
    ) -> Tensor {
        let indices = indices.operand();
        let slice_sizes = slice_sizes.raw_dims();
        let owner = Owner::among([self.owner(), indices.owner()]);
        let raw = unsafe {
            sys::tn_gather(
                owner.raw(),
                self.raw(),
                indices.raw(),
                offset_axes.as_ptr(),
                offset_axes.len(),
                collapsed_axes.as_ptr(),
                collapsed_axes.len(),
                operand_batch_axes.as_ptr(),
                operand_batch_axes.len(),
                index_batch_axes.as_ptr(),
                index_batch_axes.len(),
                index_map.as_ptr(),
                index_map.len(),
                index_vector_axis,
                slice_sizes.as_ptr(),
                slice_sizes.len(),
            )
        };
        owner.adopt(raw)
    }

    /// StableHLO's `scatter`: `self` with a window of `updates` written at each index vector. The
    /// lists are its `update_window_dims`, `inserted_window_dims`, `input_batching_dims`,
    /// `scatter_indices_batching_dims` and `scatter_dims_to_operand_dims`.
    ///
    /// [`Tensor::scatter_with`] overrides `mode = ScatterMode::Set`.
    pub fn scatter(
        &self,
        indices: impl Operand,
        updates: impl Operand,
        window_axes: &[i64],
        inserted_axes: &[i64],
        operand_batch_axes: &[i64],
        index_batch_axes: &[i64],
        index_map: &[i64],
        index_vector_axis: i64,
    ) -> Tensor {
        self.scatter_with(
            indices,
            updates,
            window_axes,
            inserted_axes,
            operand_batch_axes,
            index_batch_axes,
            index_map,
            index_vector_axis,
            ScatterMode::Set,
        )
    }

    /// [`Tensor::scatter`] without its defaults.
    pub fn scatter_with(
        &self,
        indices: impl Operand,
        updates: impl Operand,
        window_axes: &[i64],
        inserted_axes: &[i64],
        operand_batch_axes: &[i64],
        index_batch_axes: &[i64],
        index_map: &[i64],
        index_vector_axis: i64,
        mode: ScatterMode,
    ) -> Tensor {
        let indices = indices.operand();
        let updates = updates.operand();
        let owner = Owner::among([self.owner(), indices.owner(), updates.owner()]);
        let raw = unsafe {
            sys::tn_scatter(
                owner.raw(),
                self.raw(),
                indices.raw(),
                updates.raw(),
                window_axes.as_ptr(),
                window_axes.len(),
                inserted_axes.as_ptr(),
                inserted_axes.len(),
                operand_batch_axes.as_ptr(),
                operand_batch_axes.len(),
                index_batch_axes.as_ptr(),
                index_batch_axes.len(),
                index_map.as_ptr(),
                index_map.len(),
                index_vector_axis,
                mode as i32,
            )
        };
        owner.adopt(raw)
    }
}
