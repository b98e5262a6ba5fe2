// Generated from bindings/api; do not edit.

mod activations;
mod arithmetic;
mod assembly;
mod attention;
mod contractions;
mod convolution;
mod create;
mod custom;
mod dimensions;
mod errors;
mod fourier;
mod functions;
mod gradients;
mod indexing;
mod initializers;
mod inspection;
mod layers;
mod lifetimes;
mod linalg;
mod logic;
mod losses;
mod norms;
mod optimizers;
mod pooling;
mod programs;
mod quantization;
mod random;
mod recurrent;
mod reductions;
mod scans;
mod selection;
mod settings;
mod shapes;
mod signals;
mod special;
mod stores;
mod tensors;
mod transcendental;
mod vision;
mod zero_copy;

pub use activations::*;
pub use arithmetic::*;
pub use assembly::*;
pub use attention::*;
pub use contractions::*;
pub use convolution::*;
pub use create::*;
pub use custom::*;
pub use dimensions::*;
pub use errors::*;
pub use fourier::*;
pub use functions::*;
pub use gradients::*;
pub use indexing::*;
pub use initializers::*;
pub use inspection::*;
pub use layers::*;
pub use lifetimes::*;
pub use linalg::*;
pub use logic::*;
pub use losses::*;
pub use norms::*;
pub use optimizers::*;
pub use pooling::*;
pub use programs::*;
pub use quantization::*;
pub use random::*;
pub use recurrent::*;
pub use reductions::*;
pub use scans::*;
pub use selection::*;
pub use settings::*;
pub use shapes::*;
pub use signals::*;
pub use special::*;
pub use stores::*;
pub use tensors::*;
pub use transcendental::*;
pub use vision::*;
pub use zero_copy::*;

#[cfg(feature = "mpi")]
mod mpi;

#[cfg(feature = "mpi")]
pub use mpi::*;

/// What `tn_version` gives for the library that these declarations came with.
pub const TN_VERSION: u32 = 0x000100;
