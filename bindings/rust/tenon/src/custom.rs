//! Ops whose types, kernel and gradient come from closures.

use std::any::Any;
use std::panic::{catch_unwind, AssertUnwindSafe};
use std::{fmt, ptr};

use crate::support::*;
use crate::zero_copy::drop_box;

/// What a closure of a [`CustomOp`] gives. Its error, or its panic, reaches the caller as
/// [`Code::CallbackFailed`].
pub type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

type Callback = Box<dyn Fn(&Call) -> Outcome<()> + Send + Sync>;
pub(crate) type State = Box<dyn Any + Send + Sync>;

/// The definition of an op. Its closures run on whichever threads call into the library.
///
/// ```
/// use tenon::{grad, CustomOp, Device};
///
/// let cpu = Device::cpu()?;
/// let cube = CustomOp::new(
///     "cube",
///     |call| Ok(vec![(call.input(0).dtype()?, call.input(0).dims()?)]),
///     |call, outputs| {
///         for (y, x) in outputs[0].data::<f32>()?.iter_mut().zip(call.data::<f32>(0)?) {
///             *y = x * x * x;
///         }
///         Ok(())
///     },
/// )
/// .reverse(|call| Ok(vec![Some(call.upstream(0) * 3.0 * call.input(0).square())]))
/// .register(&cpu)?;
///
/// let x = cpu.tensor(&[1f32, 2.0]);
/// assert_eq!(cube.call(&[&x]).to_vec::<f32>()?, [1.0, 8.0]);
/// assert_eq!(grad(|x| cube.call(&[x]).sum_all())(&x).to_vec::<f32>()?, [3.0, 12.0]);
/// # Ok::<(), tenon::Error>(())
/// ```
#[must_use]
pub struct CustomOp {
    name: String,
    callbacks: Vec<(sys::tn_role, Callback)>,
    ordered: bool,
}

impl CustomOp {
    /// `infer` gives each output's type and shape, and `kernel` fills the outputs, which start as
    /// zeros.
    pub fn new(
        name: &str,
        infer: impl Fn(&Call) -> Outcome<Vec<(DType, Vec<i64>)>> + Send + Sync + 'static,
        kernel: impl Fn(&Call, &mut [Output<'_>]) -> Outcome<()> + Send + Sync + 'static,
    ) -> Self {
        Self { name: name.into(), callbacks: Vec::new(), ordered: false }
            .with(sys::TN_ROLE_INFER, move |call| Ok(call.set_types(&infer(call)?)?))
            .with(sys::TN_ROLE_KERNEL, move |call| {
                kernel(call, &mut unsafe { call.take_outputs() }?)
            })
    }

    /// Records a gradient for each input, in ordinary ops. `None` is zero.
    pub fn reverse(
        self,
        rule: impl Fn(&Call) -> Outcome<Vec<Option<Tensor>>> + Send + Sync + 'static,
    ) -> Self {
        self.with(sys::TN_ROLE_REVERSE, move |call| Ok(call.set_gradients(&rule(call)?)?))
    }

    /// Makes what [`Call::state`] gives the kernel, and says how many bytes it keeps. The library
    /// caches one for each payload and set of types.
    pub fn prepare<S: Any + Send + Sync>(
        self,
        make: impl Fn(&Call) -> Outcome<(S, usize)> + Send + Sync + 'static,
    ) -> Self {
        self.with(sys::TN_ROLE_PREPARE, move |call| {
            let (state, bytes) = make(call)?;
            Ok(call.set_state(Box::new(state), bytes)?)
        })
    }

    /// Makes each use run exactly once, in recording order, as a collective must.
    pub fn ordered(self) -> Self {
        Self { ordered: true, ..self }
    }

    fn with(
        mut self,
        role: sys::tn_role,
        callback: impl Fn(&Call) -> Outcome<()> + Send + Sync + 'static,
    ) -> Self {
        self.callbacks.retain(|(other, _)| *other != role);
        self.callbacks.push((role, Box::new(callback)));
        self
    }

    /// Hands the op to a device, which drops the closures once nothing can run them.
    pub fn register(self, scope: &Scope) -> Result<Custom> {
        let (name, ordered) = (c_string("name", &*self.name)?, self.ordered);
        let roles: Vec<_> = self.callbacks.iter().map(|(role, _)| *role).collect();
        let user = Box::into_raw(Box::new(self)) as u64;
        let family: Handle = scope.owning().try_adopt(unsafe {
            sys::tn_custom_new(scope.raw(), name.as_ptr(), user, Some(drop_box::<Self>))
        })?;
        for role in roles {
            status(unsafe { sys::tn_custom_set(family.raw(), role, Some(dispatch)) })?;
        }
        status(unsafe { sys::tn_custom_set_ordered(family.raw(), ordered as i32) })?;
        Ok(Custom(family))
    }
}

impl fmt::Debug for CustomOp {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("CustomOp").field("name", &self.name).finish_non_exhaustive()
    }
}

/// Every callback of every op. Nothing unwinds out of it.
unsafe extern "C" fn dispatch(user: u64, raw: sys::tn_call) {
    let op = &*(user as *const CustomOp);
    let role = sys::tn_call_role(raw);
    let run = || match op.callbacks.iter().find(|(own, _)| *own == role) {
        Some((_, callback)) => callback(&Call::new(raw)).map_err(|error| error.to_string()),
        None => Err("the call is stale".into()),
    };
    match catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(|panic| Err(describe(panic))) {
        Ok(()) => sys::tn_call_finish(raw, ptr::null()),
        Err(message) => {
            let message = message.replace('\0', " ") + "\0";
            sys::tn_call_finish(raw, message.as_ptr().cast());
        }
    }
}

fn describe(panic: Box<dyn Any + Send>) -> String {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    let text = text.or_else(|| panic.downcast_ref::<&str>().copied());
    let message = format!("panicked: {}", text.unwrap_or("with no message"));
    // Dropping it may panic again.
    catch_unwind(AssertUnwindSafe(|| drop(panic))).unwrap_or_else(std::mem::forget);
    message
}

/// A [`CustomOp`] on a device.
#[derive(Clone, Debug)]
pub struct Custom(Handle);

impl Custom {
    /// Records an op that has one output and no payload.
    pub fn call(&self, inputs: &[impl AsRef<Tensor>]) -> Tensor {
        let ([output], _carried_too) = self.record(inputs, &[]);
        output
    }

    /// Records an op with `N` outputs. The payload is copied, and is part of the cache's key.
    pub fn apply<const N: usize>(
        &self,
        inputs: &[impl AsRef<Tensor>],
        payload: &[u8],
    ) -> Result<[Tensor; N]> {
        let (outputs, outcome) = self.record(inputs, payload);
        outcome.map(|()| outputs)
    }

    fn record<const N: usize>(
        &self,
        inputs: &[impl AsRef<Tensor>],
        payload: &[u8],
    ) -> ([Tensor; N], Result<()>) {
        let inputs = List::tensors(inputs);
        let owner = Owner::among([inputs.owner(), self.0.owner()]);
        let mut outputs = [0; N];
        let outcome = status(unsafe {
            sys::tn_custom_apply(
                owner.raw(),
                self.0.raw(),
                inputs.as_ptr(),
                inputs.len(),
                payload.as_ptr().cast(),
                payload.len(),
                outputs.as_mut_ptr(),
                N,
            )
        });
        (outputs.map(|raw| owner.adopt(raw)), outcome)
    }
}
