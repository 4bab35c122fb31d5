//! Recordings of [`Frame`]s: for kill-cams and ghosts, bugs to scrub through, and regression tests.
//!
//! A [`Recorder`] writes one, a [`Recording`] reads it in any order, [`diff`] compares two, and
//! [`convert`] goes to and from JSON Lines. None of them needs a GPU.
//!
//! ```
//! use throng::replay::{Recorder, RecorderOptions, Recording};
//! use throng::{CharacterState, Frame, Rig, Rigs, glam::Vec3};
//!
//! let mut rigs = Rigs::new();
//! let rig = rigs.add(Rig::mannequin());
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("walk.throng");
//!
//! let mut options = RecorderOptions::default();
//! options.wait = true; // a game would rather drop a frame
//! let mut recorder = Recorder::create(&path, options)?;
//! let mut frame = Frame::new();
//! for step in 0..100 {
//!     frame.fill(1, |_| CharacterState::new(7, rig).with_position(Vec3::X * step as f32));
//!     recorder.record(&rigs, &frame)?;
//! }
//! recorder.finish()?;
//!
//! let mut recording = Recording::open(&path)?;
//! recording.load_rigs(&mut rigs, &[])?;
//! recording.read(42, &mut frame)?;
//! assert_eq!(frame.characters()[0].position().x, 42.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod binding;
mod bytes;
mod codec;
#[cfg(not(target_arch = "wasm32"))]
mod convert;
mod declaration;
mod diff;
#[cfg(not(target_arch = "wasm32"))]
mod embed;
mod error;
mod file;
mod header;
mod limits;
#[cfg(all(feature = "live", not(target_arch = "wasm32")))]
pub mod live;
#[cfg(all(feature = "live", target_arch = "wasm32"))]
pub(crate) mod live;
mod loader;
mod moment;
pub(crate) mod page;
#[cfg(not(target_arch = "wasm32"))]
mod recorder;
mod recording;
mod resolve;
mod text;

pub use codec::Precision;
#[cfg(not(target_arch = "wasm32"))]
pub use convert::{ConvertOptions, Converted, Form, convert};
pub use declaration::RigDeclaration;
pub use diff::{Diff, Difference, FieldSummary, Tolerance, diff};
pub use error::{ReplayError, ReplayFault};
pub use moment::{Camera, Event, Lens, Moment};
#[cfg(not(target_arch = "wasm32"))]
pub use page::export::{PageOptions, write_page};
#[cfg(not(target_arch = "wasm32"))]
pub use recorder::{Recorder, RecorderOptions};
pub use recording::Recording;
pub use resolve::RigSearch;

use crate::animation::Frame;

/// Where a recording is written, in order.
trait Sink {
    /// Declares the next rig, which comes before any frame that uses it. One that is over a limit
    /// changes nothing.
    fn declare(&mut self, rig: &RigDeclaration) -> bytes::Parsed<()>;
    /// Adds a frame whose rigs are declared ids.
    fn push(&mut self, frame: &Frame, moment: &Moment) -> bytes::Parsed<()>;
    fn finish(&mut self) -> bytes::Parsed<()>;
}
