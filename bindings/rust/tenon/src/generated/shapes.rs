// Generated from bindings/api; do not edit.

//! Ops that rearrange or choose elements, and copy nothing. Sizes and bounds may be symbolic.

use crate::support::*;

impl Tensor {
    /// The elements of `self`, in row-major order, in another shape. One size may be -1, and is
    /// then worked out from the rest.
    pub fn reshape(&self, shape: &(impl Dims + ?Sized)) -> Tensor {
        let shape = shape.raw_dims();
        let owner = self.owner();
        let raw = unsafe { sys::tn_reshape(owner.raw(), self.raw(), shape.as_ptr(), shape.len()) };
        owner.adopt(raw)
    }

    /// Merges the axes from `first_axis` to `last_axis`, both included.
    ///
    /// [`Tensor::flatten_with`] overrides `first_axis = 0`, `last_axis = -1`.
    pub fn flatten(&self) -> Tensor {
        self.flatten_with(0, -1)
    }

    /// [`Tensor::flatten`] without its defaults.
    pub fn flatten_with(&self, first_axis: i64, last_axis: i64) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_flatten(owner.raw(), self.raw(), first_axis, last_axis) })
    }

    /// Splits `axis` into axes of the given sizes, of which one may be -1.
    pub fn unflatten(&self, axis: i64, sizes: &(impl Dims + ?Sized)) -> Tensor {
        let sizes = sizes.raw_dims();
        let owner = self.owner();
        let raw = unsafe {
            sys::tn_unflatten(owner.raw(), self.raw(), axis, sizes.as_ptr(), sizes.len())
        };
        owner.adopt(raw)
    }

    /// Drops `axes`, each of which must have size 1. No axes drop nothing, whatever the sizes.
    pub fn squeeze(&self, axes: &[i64]) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_squeeze(owner.raw(), self.raw(), axes.as_ptr(), axes.len()) })
    }

    /// Inserts an axis of size 1, which is the result's `axis`.
    pub fn unsqueeze(&self, axis: i64) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_unsqueeze(owner.raw(), self.raw(), axis) })
    }

    /// Reorders the axes: the result's axis `i` is axis `axes[i]` of `self`.
    pub fn permute(&self, axes: &[i64]) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_permute(owner.raw(), self.raw(), axes.as_ptr(), axes.len()) })
    }

    /// Swaps `axis_a` and `axis_b`.
    ///
    /// [`Tensor::transpose_with`] overrides `axis_a = -2`, `axis_b = -1`.
    pub fn transpose(&self) -> Tensor {
        self.transpose_with(-2, -1)
    }

    /// [`Tensor::transpose`] without its defaults.
    pub fn transpose_with(&self, axis_a: i64, axis_b: i64) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_transpose(owner.raw(), self.raw(), axis_a, axis_b) })
    }

    /// Moves one axis, and keeps the others in their order.
    pub fn move_axis(&self, source: i64, destination: i64) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_move_axis(owner.raw(), self.raw(), source, destination) })
    }

    /// Stretches `self` to `shape`, by NumPy's rules.
    pub fn broadcast_to(&self, shape: &(impl Dims + ?Sized)) -> Tensor {
        let shape = shape.raw_dims();
        let owner = self.owner();
        let raw =
            unsafe { sys::tn_broadcast_to(owner.raw(), self.raw(), shape.as_ptr(), shape.len()) };
        owner.adopt(raw)
    }

    /// Stretches `self` to `shape`. Its axis `i` becomes the result's axis `axes[i]`, and has that
    /// size or size 1.
    pub fn broadcast_in_dim(&self, shape: &(impl Dims + ?Sized), axes: &[i64]) -> Tensor {
        let shape = shape.raw_dims();
        let owner = self.owner();
        let raw = unsafe {
            sys::tn_broadcast_in_dim(
                owner.raw(),
                self.raw(),
                shape.as_ptr(),
                shape.len(),
                axes.as_ptr(),
                axes.len(),
            )
        };
        owner.adopt(raw)
    }

    /// Python's `start:stop:step` on each leading axis. A negative bound counts from the end,
    /// bounds are clamped, and a step may be negative. No steps means steps of 1. A symbolic bound
    /// must not be negative.
    ///
    /// [`Tensor::slice_with`] overrides `steps = &[]`.
    pub fn slice(&self, starts: &(impl Dims + ?Sized), stops: &(impl Dims + ?Sized)) -> Tensor {
        self.slice_with(starts, stops, &[])
    }

    /// [`Tensor::slice`] without its defaults.
    pub fn slice_with(
        &self,
        starts: &(impl Dims + ?Sized),
        stops: &(impl Dims + ?Sized),
        steps: &[i64],
    ) -> Tensor {
        let starts = starts.raw_dims();
        let stops = stops.raw_dims();
        let owner = self.owner();
        let raw = unsafe {
            sys::tn_slice(
                owner.raw(),
                self.raw(),
                starts.as_ptr(),
                starts.len(),
                stops.as_ptr(),
                stops.len(),
                steps.as_ptr(),
                steps.len(),
            )
        };
        owner.adopt(raw)
    }

    /// The same as `slice`, along one axis.
    ///
    /// [`Tensor::slice_axis_with`] overrides `step = 1`.
    pub fn slice_axis(&self, axis: i64, start: impl Into<Dim>, stop: impl Into<Dim>) -> Tensor {
        self.slice_axis_with(axis, start, stop, 1)
    }

    /// [`Tensor::slice_axis`] without its defaults.
    pub fn slice_axis_with(
        &self,
        axis: i64,
        start: impl Into<Dim>,
        stop: impl Into<Dim>,
        step: i64,
    ) -> Tensor {
        let start = start.into().raw();
        let stop = stop.into().raw();
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_slice_axis(owner.raw(), self.raw(), axis, start, stop, step) })
    }

    /// Exactly `length` elements along `axis`, from `start`, which counts from the end if it is
    /// negative. It is an error if they do not all exist.
    pub fn narrow(&self, axis: i64, start: impl Into<Dim>, length: impl Into<Dim>) -> Tensor {
        let start = start.into().raw();
        let length = length.into().raw();
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_narrow(owner.raw(), self.raw(), axis, start, length) })
    }

    /// The elements at `index` along `axis`, which the result lacks. A negative index counts from
    /// the end.
    pub fn select(&self, axis: i64, index: impl Into<Dim>) -> Tensor {
        let index = index.into().raw();
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_select(owner.raw(), self.raw(), axis, index) })
    }

    /// Cuts `self` along `axis` into consecutive parts of the given sizes. One size may be -1, for
    /// the rest.
    ///
    /// [`Tensor::split_with`] overrides `axis = 0`.
    pub fn split(&self, sizes: &(impl Dims + ?Sized)) -> Result<Vec<Tensor>> {
        self.split_with(sizes, 0)
    }

    /// [`Tensor::split`] without its defaults.
    pub fn split_with(&self, sizes: &(impl Dims + ?Sized), axis: i64) -> Result<Vec<Tensor>> {
        let sizes = sizes.raw_dims();
        let owner = self.owner();
        let mut parts = Outputs::new(owner, sizes.len())?;
        let raw = unsafe {
            sys::tn_split(
                owner.raw(),
                self.raw(),
                sizes.as_ptr(),
                sizes.len(),
                axis,
                parts.as_mut_ptr(),
            )
        };
        status(raw)?;
        Ok(parts.into_tensors())
    }

    /// Reverses the order of the elements along each of `axes`.
    pub fn reverse(&self, axes: &[i64]) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_reverse(owner.raw(), self.raw(), axes.as_ptr(), axes.len()) })
    }

    /// The diagonal of `axis_a` and `axis_b`, which have one size. It stays at `axis_a`, and
    /// `axis_b` is dropped.
    ///
    /// [`Tensor::extract_diag_with`] overrides `axis_a = -2`, `axis_b = -1`.
    pub fn extract_diag(&self) -> Tensor {
        self.extract_diag_with(-2, -1)
    }

    /// [`Tensor::extract_diag`] without its defaults.
    pub fn extract_diag_with(&self, axis_a: i64, axis_b: i64) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_extract_diag(owner.raw(), self.raw(), axis_a, axis_b) })
    }

    /// The size of `axis`, as a weak integer scalar.
    pub fn shape_of(&self, axis: i64) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_shape_of(owner.raw(), self.raw(), axis) })
    }
}
