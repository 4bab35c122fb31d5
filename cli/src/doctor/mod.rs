//! `throng doctor`: what the adapter draws, held to what the CPU works out.
//!
//! Each of the `checks` builds a scene from `fixtures`, has `renderer` and `reference` draw it, and
//! gives both to its `context`. They run in a `worker` process, which the `supervisor` replaces
//! after a failure.

mod checks;
mod compare;
mod context;
mod fixtures;
mod machine;
mod reference;
mod renderer;
mod report;
mod speed;
mod supervisor;
pub mod worker;

pub use checks::CHECKS;
pub use machine::Device;
pub use report::Report;
pub use supervisor::Supervisor;
