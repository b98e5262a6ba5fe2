// Generated from bindings/api; do not edit.

//! Ops on floats `x[batch, channels, spatial...]` with 1 to 3 spatial axes; the batch axis may be
//! left out. A list has one entry, or one for each spatial axis, and `padding` may instead have a
//! (low, high) pair for each.

use crate::support::*;

/// What [`Tensor::conv_with`] takes besides the required arguments. Start from `default()`.
#[derive(Clone, Copy, Debug)]
#[must_use]
#[non_exhaustive]
pub struct ConvOptions<'a> {
    /// `&[1]` by default.
    pub stride: &'a [i64],
    /// `&[0]` by default.
    pub padding: &'a [i64],
    /// `&[1]` by default.
    pub dilation: &'a [i64],
    /// `1` by default.
    pub groups: i64,
}

impl<'a> ConvOptions<'a> {
    /// Changes `stride`.
    pub fn stride(self, stride: &'a [i64]) -> Self {
        Self { stride, ..self }
    }

    /// Changes `padding`.
    pub fn padding(self, padding: &'a [i64]) -> Self {
        Self { padding, ..self }
    }

    /// Changes `dilation`.
    pub fn dilation(self, dilation: &'a [i64]) -> Self {
        Self { dilation, ..self }
    }

    /// Changes `groups`.
    pub fn groups(self, groups: i64) -> Self {
        Self { groups, ..self }
    }
}

impl Default for ConvOptions<'_> {
    fn default() -> Self {
        Self { stride: &[1], padding: &[0], dilation: &[1], groups: 1 }
    }
}

/// What [`Tensor::conv_transpose_with`] takes besides the required arguments. Start from
/// `default()`.
#[derive(Clone, Copy, Debug)]
#[must_use]
#[non_exhaustive]
pub struct ConvTransposeOptions<'a> {
    /// `&[1]` by default.
    pub stride: &'a [i64],
    /// `&[0]` by default.
    pub padding: &'a [i64],
    /// `&[1]` by default.
    pub dilation: &'a [i64],
    /// `1` by default.
    pub groups: i64,
    /// `&[0]` by default.
    pub output_padding: &'a [i64],
}

impl<'a> ConvTransposeOptions<'a> {
    /// Changes `stride`.
    pub fn stride(self, stride: &'a [i64]) -> Self {
        Self { stride, ..self }
    }

    /// Changes `padding`.
    pub fn padding(self, padding: &'a [i64]) -> Self {
        Self { padding, ..self }
    }

    /// Changes `dilation`.
    pub fn dilation(self, dilation: &'a [i64]) -> Self {
        Self { dilation, ..self }
    }

    /// Changes `groups`.
    pub fn groups(self, groups: i64) -> Self {
        Self { groups, ..self }
    }

    /// Changes `output_padding`.
    pub fn output_padding(self, output_padding: &'a [i64]) -> Self {
        Self { output_padding, ..self }
    }
}

impl Default for ConvTransposeOptions<'_> {
    fn default() -> Self {
        Self { stride: &[1], padding: &[0], dilation: &[1], groups: 1, output_padding: &[0] }
    }
}

impl Tensor {
    /// The cross-correlation of `self`, padded with zeros, and `weight[outputs, channels / groups,
    /// taps...]`, plus `bias[outputs]`. With as many `groups` as channels it is depthwise.
    ///
    /// [`Tensor::conv_with`] overrides `stride = &[1]`, `padding = &[0]`, `dilation = &[1]`,
    /// `groups = 1`.
    pub fn conv(&self, weight: impl Operand, bias: impl OptionalOperand) -> Tensor {
        self.conv_with(weight, bias, ConvOptions::default())
    }

    /// [`Tensor::conv`] without its defaults.
    pub fn conv_with(
        &self,
        weight: impl Operand,
        bias: impl OptionalOperand,
        options: ConvOptions<'_>,
    ) -> Tensor {
        let weight = weight.operand();
        let bias = bias.optional_operand();
        let owner = Owner::among([self.owner(), weight.owner(), bias.owner()]);
        let raw = unsafe {
            sys::tn_conv(
                owner.raw(),
                self.raw(),
                weight.raw(),
                bias.raw(),
                options.stride.as_ptr(),
                options.stride.len(),
                options.padding.as_ptr(),
                options.padding.len(),
                options.dilation.as_ptr(),
                options.dilation.len(),
                options.groups,
            )
        };
        owner.adopt(raw)
    }

    /// The adjoint of `conv` with `weight[channels, outputs / groups, taps...]`, plus
    /// `bias[outputs]`. `padding` crops the result, and `output_padding` lengthens its high ends.
    ///
    /// [`Tensor::conv_transpose_with`] overrides `stride = &[1]`, `padding = &[0]`, `dilation =
    /// &[1]`, `groups = 1`, `output_padding = &[0]`.
    pub fn conv_transpose(&self, weight: impl Operand, bias: impl OptionalOperand) -> Tensor {
        self.conv_transpose_with(weight, bias, ConvTransposeOptions::default())
    }

    /// [`Tensor::conv_transpose`] without its defaults.
    pub fn conv_transpose_with(
        &self,
        weight: impl Operand,
        bias: impl OptionalOperand,
        options: ConvTransposeOptions<'_>,
    ) -> Tensor {
        let weight = weight.operand();
        let bias = bias.optional_operand();
        let owner = Owner::among([self.owner(), weight.owner(), bias.owner()]);
        let raw = unsafe {
            sys::tn_conv_transpose(
                owner.raw(),
                self.raw(),
                weight.raw(),
                bias.raw(),
                options.stride.as_ptr(),
                options.stride.len(),
                options.padding.as_ptr(),
                options.padding.len(),
                options.dilation.as_ptr(),
                options.dilation.len(),
                options.groups,
                options.output_padding.as_ptr(),
                options.output_padding.len(),
            )
        };
        owner.adopt(raw)
    }
}
