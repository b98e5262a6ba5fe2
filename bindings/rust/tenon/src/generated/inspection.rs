// Generated from bindings/api; do not edit.

//! Plans and profiles, for people to read. Their wording may change from release to release.

use crate::support::*;

/// How a plan is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[repr(i32)]
pub enum PlanFormat {
    /// Each step, with the slots that it reads and writes.
    Text = sys::TN_PLAN_FORMAT_TEXT,
    /// A Graphviz graph of the steps.
    Dot = sys::TN_PLAN_FORMAT_DOT,
}

impl Constant for PlanFormat {
    fn from_raw(raw: i32) -> Option<Self> {
        match raw {
            sys::TN_PLAN_FORMAT_TEXT => Some(Self::Text),
            sys::TN_PLAN_FORMAT_DOT => Some(Self::Dot),
            _ => None,
        }
    }
}

/// How a profile is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[repr(i32)]
pub enum ProfileFormat {
    /// A line for each kind of kernel, slowest first.
    Table = sys::TN_PROFILE_FORMAT_TABLE,
    /// JSON, with an event for each launch.
    ChromeTrace = sys::TN_PROFILE_FORMAT_CHROME_TRACE,
}

impl Constant for ProfileFormat {
    fn from_raw(raw: i32) -> Option<Self> {
        match raw {
            sys::TN_PROFILE_FORMAT_TABLE => Some(Self::Table),
            sys::TN_PROFILE_FORMAT_CHROME_TRACE => Some(Self::ChromeTrace),
            _ => None,
        }
    }
}

/// The plan that computes these tensors from what is already computed. It runs nothing.
///
/// [`explain_with`] overrides `format = PlanFormat::Text`.
pub fn explain(tensors: &[impl AsRef<Tensor>]) -> Result<String> {
    explain_with(tensors, PlanFormat::Text)
}

/// [`explain`] without its defaults.
pub fn explain_with(tensors: &[impl AsRef<Tensor>], format: PlanFormat) -> Result<String> {
    let tensors = List::tensors(tensors);
    let owner = tensors.owner();
    text(unsafe { sys::tn_explain(owner.raw(), tensors.as_ptr(), tensors.len(), format as i32) })
}

impl Program {
    /// The plan that a program runs for inputs of these shapes.
    ///
    /// [`Program::explain_with`] overrides `format = PlanFormat::Text`.
    pub fn explain(&self, inputs: &[impl AsRef<Tensor>]) -> Result<String> {
        self.explain_with(inputs, PlanFormat::Text)
    }

    /// [`Program::explain`] without its defaults.
    pub fn explain_with(
        &self,
        inputs: &[impl AsRef<Tensor>],
        format: PlanFormat,
    ) -> Result<String> {
        let inputs = List::tensors(inputs);
        let owner = Owner::among([self.owner(), inputs.owner()]);
        let raw = unsafe {
            sys::tn_program_explain(
                owner.raw(),
                self.raw(),
                inputs.as_ptr(),
                inputs.len(),
                format as i32,
            )
        };
        text(raw)
    }
}

impl Device {
    /// The time that each kernel has taken since the `profile` option was last turned on.
    ///
    /// [`Device::profile_with`] overrides `format = ProfileFormat::Table`.
    pub fn profile(&self) -> Result<String> {
        self.profile_with(ProfileFormat::Table)
    }

    /// [`Device::profile`] without its defaults.
    pub fn profile_with(&self, format: ProfileFormat) -> Result<String> {
        let owner = self.owner();
        text(unsafe { sys::tn_profile(owner.raw(), self.raw(), format as i32) })
    }
}
