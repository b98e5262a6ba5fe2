// Generated from bindings/api; do not edit.

//! Ops that build a tensor out of others and padding. Sizes and widths may be symbolic.

use crate::support::*;

/// Joins `parts` along an axis that they have, promoting them to one type.
///
/// [`concatenate_with`] overrides `axis = 0`.
pub fn concatenate(parts: &[impl AsRef<Tensor>]) -> Tensor {
    concatenate_with(parts, 0)
}

/// [`concatenate`] without its defaults.
pub fn concatenate_with(parts: &[impl AsRef<Tensor>], axis: i64) -> Tensor {
    let parts = List::tensors(parts);
    let owner = parts.owner();
    owner.adopt(unsafe { sys::tn_concatenate(owner.raw(), parts.as_ptr(), parts.len(), axis) })
}

/// Joins `parts`, which have one shape, along a new axis.
///
/// [`stack_with`] overrides `axis = 0`.
pub fn stack(parts: &[impl AsRef<Tensor>]) -> Tensor {
    stack_with(parts, 0)
}

/// [`stack`] without its defaults.
pub fn stack_with(parts: &[impl AsRef<Tensor>], axis: i64) -> Tensor {
    let parts = List::tensors(parts);
    let owner = parts.owner();
    owner.adopt(unsafe { sys::tn_stack(owner.raw(), parts.as_ptr(), parts.len(), axis) })
}

impl Tensor {
    /// Repeats the whole of `self` along each axis. The shorter of `repeats` and the shape gains
    /// leading ones.
    pub fn tile(&self, repeats: &(impl Dims + ?Sized)) -> Tensor {
        let repeats = repeats.raw_dims();
        let owner = self.owner();
        let raw = unsafe { sys::tn_tile(owner.raw(), self.raw(), repeats.as_ptr(), repeats.len()) };
        owner.adopt(raw)
    }

    /// Repeats each element along `axis` where it stands.
    pub fn repeat_interleave(&self, repeats: impl Into<Dim>, axis: i64) -> Tensor {
        let repeats = repeats.into().raw();
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_repeat_interleave(owner.raw(), self.raw(), repeats, axis) })
    }

    /// Rotates each of `axes` by its shift, towards higher indices.
    pub fn roll(&self, shifts: &(impl Dims + ?Sized), axes: &[i64]) -> Tensor {
        let shifts = shifts.raw_dims();
        let owner = self.owner();
        let raw = unsafe {
            sys::tn_roll(
                owner.raw(),
                self.raw(),
                shifts.as_ptr(),
                shifts.len(),
                axes.as_ptr(),
                axes.len(),
            )
        };
        owner.adopt(raw)
    }

    /// Puts `value`, of rank 0, before, after and between the elements along each axis, as
    /// StableHLO's `pad` does. Without a value it puts zeros. Each list has a width for every axis,
    /// or is empty for none, and a negative `low` or `high` crops.
    ///
    /// [`Tensor::pad_with`] overrides `interior = &[]`.
    pub fn pad(
        &self,
        value: impl OptionalOperand,
        low: &(impl Dims + ?Sized),
        high: &(impl Dims + ?Sized),
    ) -> Tensor {
        self.pad_with(value, low, high, &[])
    }

    /// [`Tensor::pad`] without its defaults.
    pub fn pad_with(
        &self,
        value: impl OptionalOperand,
        low: &(impl Dims + ?Sized),
        high: &(impl Dims + ?Sized),
        interior: &(impl Dims + ?Sized),
    ) -> Tensor {
        let value = value.optional_operand();
        let low = low.raw_dims();
        let high = high.raw_dims();
        let interior = interior.raw_dims();
        let owner = Owner::among([self.owner(), value.owner()]);
        let raw = unsafe {
            sys::tn_pad(
                owner.raw(),
                self.raw(),
                value.raw(),
                low.as_ptr(),
                low.len(),
                high.as_ptr(),
                high.len(),
                interior.as_ptr(),
                interior.len(),
            )
        };
        owner.adopt(raw)
    }

    /// Pads each axis with its mirror image about the edge element, which is not repeated. A width
    /// must be less than the axis's size.
    pub fn pad_reflect(&self, low: &(impl Dims + ?Sized), high: &(impl Dims + ?Sized)) -> Tensor {
        let low = low.raw_dims();
        let high = high.raw_dims();
        let owner = self.owner();
        let raw = unsafe {
            sys::tn_pad_reflect(
                owner.raw(),
                self.raw(),
                low.as_ptr(),
                low.len(),
                high.as_ptr(),
                high.len(),
            )
        };
        owner.adopt(raw)
    }

    /// Pads each axis with copies of its edge elements.
    pub fn pad_edge(&self, low: &(impl Dims + ?Sized), high: &(impl Dims + ?Sized)) -> Tensor {
        let low = low.raw_dims();
        let high = high.raw_dims();
        let owner = self.owner();
        let raw = unsafe {
            sys::tn_pad_edge(
                owner.raw(),
                self.raw(),
                low.as_ptr(),
                low.len(),
                high.as_ptr(),
                high.len(),
            )
        };
        owner.adopt(raw)
    }

    /// Appends zeros along `axis` until it is as long as that of `reference`. It never shrinks.
    ///
    /// [`Tensor::pad_to_match_with`] overrides `axis = 0`.
    pub fn pad_to_match(&self, reference: impl Operand) -> Tensor {
        self.pad_to_match_with(reference, 0)
    }

    /// [`Tensor::pad_to_match`] without its defaults.
    pub fn pad_to_match_with(&self, reference: impl Operand, axis: i64) -> Tensor {
        let reference = reference.operand();
        let owner = Owner::among([self.owner(), reference.owner()]);
        owner.adopt(unsafe { sys::tn_pad_to_match(owner.raw(), self.raw(), reference.raw(), axis) })
    }

    /// Zeroes what lies above a diagonal of the last two axes. A positive `offset` is above the
    /// main one.
    ///
    /// [`Tensor::tril_with`] overrides `offset = 0`.
    pub fn tril(&self) -> Tensor {
        self.tril_with(0)
    }

    /// [`Tensor::tril`] without its defaults.
    pub fn tril_with(&self, offset: impl Into<Dim>) -> Tensor {
        let offset = offset.into().raw();
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_tril(owner.raw(), self.raw(), offset) })
    }

    /// Zeroes what lies below a diagonal of the last two axes. A positive `offset` is above the
    /// main one.
    ///
    /// [`Tensor::triu_with`] overrides `offset = 0`.
    pub fn triu(&self) -> Tensor {
        self.triu_with(0)
    }

    /// [`Tensor::triu`] without its defaults.
    pub fn triu_with(&self, offset: impl Into<Dim>) -> Tensor {
        let offset = offset.into().raw();
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_triu(owner.raw(), self.raw(), offset) })
    }

    /// The adjoint of `extract_diag`: inserts a new axis at `axis_b`, and lays `self` along the
    /// diagonal of `axis_a` and `axis_b`, with zeros elsewhere. Both count the result's axes.
    ///
    /// [`Tensor::embed_diag_with`] overrides `axis_a = -2`, `axis_b = -1`.
    pub fn embed_diag(&self) -> Tensor {
        self.embed_diag_with(-2, -1)
    }

    /// [`Tensor::embed_diag`] without its defaults.
    pub fn embed_diag_with(&self, axis_a: i64, axis_b: i64) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_embed_diag(owner.raw(), self.raw(), axis_a, axis_b) })
    }
}
