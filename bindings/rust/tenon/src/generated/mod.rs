// Generated from bindings/api; do not edit.

mod activations;
mod arithmetic;
mod assembly;
mod attention;
mod contractions;
mod convolution;
mod create;
mod dimensions;
mod errors;
mod functions;
mod gradients;
mod indexing;
mod initializers;
mod inspection;
mod layers;
mod lifetimes;
mod logic;
mod losses;
mod norms;
mod optimizers;
mod pooling;
mod programs;
mod random;
mod recurrent;
mod reductions;
mod scans;
mod selection;
mod settings;
mod shapes;
mod stores;
mod tensors;
mod transcendental;
mod vision;

pub use assembly::*;
pub use attention::*;
pub use contractions::*;
pub use convolution::*;
pub use dimensions::*;
pub use errors::*;
pub use functions::*;
pub use gradients::*;
pub use indexing::*;
pub use initializers::*;
pub use inspection::*;
pub use losses::*;
pub use optimizers::*;
pub use pooling::*;
pub use programs::*;
pub use recurrent::*;
pub use settings::*;
pub use stores::*;
pub use tensors::*;
pub use vision::*;

#[cfg(feature = "mpi")]
pub mod mpi;
