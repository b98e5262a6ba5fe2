// The manual's own tests run the README's programs.
#![cfg_attr(not(doctest), doc = include_str!("../README.md"))]

mod call;
mod control;
mod custom;
mod device;
mod dim;
mod error;
// The description decides how many arguments a function has, and what their defaults are.
#[allow(clippy::too_many_arguments, clippy::derivable_impls, clippy::approx_constant)]
mod generated;
mod grad;
mod handle;
mod host;
mod operators;
mod ports;
mod structure;
mod support;
mod tensor;
mod trace;
mod zero_copy;

pub use call::{Call, Output};
pub use control::{cond, recompute, recompute_with, scan, scan_with, vmap, while_loop};
pub use custom::{Custom, CustomOp, Outcome};
pub use device::{version, Device, Scope};
pub use dim::{Dim, Dims};
pub use error::{Error, Result};
pub use generated::*;
pub use grad::{grad, hessian, jacobian, value_and_grad};
pub use handle::Object;
pub use host::{Array, Complex, Element};
pub use operators::{Operand, OptionalOperand};
pub use ports::Port;
pub use structure::Tensors;
pub use tenon_sys as sys;
pub use tensor::{Tensor, Variable, NO_TENSORS, NO_VARIABLES};
pub use zero_copy::Mapping;
