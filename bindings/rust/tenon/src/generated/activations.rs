// Generated from bindings/api; do not edit.

//! The nonlinear functions between a network's layers. All but `relu` turn bool and integers into
//! f32.

use crate::support::*;

impl Tensor {
    /// `self` where it is positive, and 0 elsewhere. NaN stays.
    pub fn relu(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_relu(owner.raw(), self.raw()) })
    }

    /// `hardtanh` between 0 and 6.
    pub fn relu6(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_relu6(owner.raw(), self.raw()) })
    }

    /// `self` where it is positive, and `self * negative_slope` elsewhere.
    ///
    /// [`Tensor::leaky_relu_with`] overrides `negative_slope = 0.01`.
    pub fn leaky_relu(&self) -> Tensor {
        self.leaky_relu_with(0.01)
    }

    /// [`Tensor::leaky_relu`] without its defaults.
    pub fn leaky_relu_with(&self, negative_slope: f64) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_leaky_relu(owner.raw(), self.raw(), negative_slope) })
    }

    /// `self` where it is positive, and `alpha * expm1(self)` elsewhere.
    ///
    /// [`Tensor::elu_with`] overrides `alpha = 1.0`.
    pub fn elu(&self) -> Tensor {
        self.elu_with(1.0)
    }

    /// [`Tensor::elu`] without its defaults.
    pub fn elu_with(&self, alpha: f64) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_elu(owner.raw(), self.raw(), alpha) })
    }

    /// `elu`, with the alpha and the scale that make a network normalize itself.
    pub fn selu(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_selu(owner.raw(), self.raw()) })
    }

    /// `self` where it is positive, and `alpha * expm1(self / alpha)` elsewhere.
    ///
    /// [`Tensor::celu_with`] overrides `alpha = 1.0`.
    pub fn celu(&self) -> Tensor {
        self.celu_with(1.0)
    }

    /// [`Tensor::celu`] without its defaults.
    pub fn celu_with(&self, alpha: f64) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_celu(owner.raw(), self.raw(), alpha) })
    }

    /// `self` times the standard normal distribution function of `self`.
    pub fn gelu(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_gelu(owner.raw(), self.raw()) })
    }

    /// The approximation of `gelu` by tanh, which GPT-2 uses.
    pub fn gelu_tanh(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_gelu_tanh(owner.raw(), self.raw()) })
    }

    /// `1 / (1 + exp(-self))`.
    pub fn sigmoid(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_sigmoid(owner.raw(), self.raw()) })
    }

    /// The logarithm of `sigmoid`, computed without overflow.
    pub fn log_sigmoid(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_log_sigmoid(owner.raw(), self.raw()) })
    }

    /// `self * sigmoid(self)`.
    pub fn silu(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_silu(owner.raw(), self.raw()) })
    }

    /// `self * tanh(softplus(self))`.
    pub fn mish(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_mish(owner.raw(), self.raw()) })
    }

    /// `log(1 + exp(beta * self)) / beta`, or `self` where `beta * self` is above `threshold`.
    ///
    /// [`Tensor::softplus_with`] overrides `beta = 1.0`, `threshold = 20.0`.
    pub fn softplus(&self) -> Tensor {
        self.softplus_with(1.0, 20.0)
    }

    /// [`Tensor::softplus`] without its defaults.
    pub fn softplus_with(&self, beta: f64, threshold: f64) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_softplus(owner.raw(), self.raw(), beta, threshold) })
    }

    /// `self / (1 + abs(self))`.
    pub fn softsign(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_softsign(owner.raw(), self.raw()) })
    }

    /// `self` clamped to the bounds, with a gradient of 0 at them.
    ///
    /// [`Tensor::hardtanh_with`] overrides `min = -1.0`, `max = 1.0`.
    pub fn hardtanh(&self) -> Tensor {
        self.hardtanh_with(-1.0, 1.0)
    }

    /// [`Tensor::hardtanh`] without its defaults.
    pub fn hardtanh_with(&self, min: f64, max: f64) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_hardtanh(owner.raw(), self.raw(), min, max) })
    }

    /// `relu6(self + 3) / 6`.
    pub fn hardsigmoid(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_hardsigmoid(owner.raw(), self.raw()) })
    }

    /// `self * hardsigmoid(self)`.
    pub fn hardswish(&self) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_hardswish(owner.raw(), self.raw()) })
    }

    /// `exp(self)`, scaled to sum to 1 along `axis`, computed without overflow.
    ///
    /// [`Tensor::softmax_with`] overrides `axis = -1`.
    pub fn softmax(&self) -> Tensor {
        self.softmax_with(-1)
    }

    /// [`Tensor::softmax`] without its defaults.
    pub fn softmax_with(&self, axis: i64) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_softmax(owner.raw(), self.raw(), axis) })
    }

    /// The logarithm of `softmax`, computed without overflow.
    ///
    /// [`Tensor::log_softmax_with`] overrides `axis = -1`.
    pub fn log_softmax(&self) -> Tensor {
        self.log_softmax_with(-1)
    }

    /// [`Tensor::log_softmax`] without its defaults.
    pub fn log_softmax_with(&self, axis: i64) -> Tensor {
        let owner = self.owner();
        owner.adopt(unsafe { sys::tn_log_softmax(owner.raw(), self.raw(), axis) })
    }
}
