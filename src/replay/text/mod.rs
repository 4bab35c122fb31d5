//! The text form: JSON Lines, a header and then a line for each frame.

mod appearance;
mod character;
mod lines;
mod lookup;
mod reader;
mod values;
mod writer;

pub(super) use reader::TextReader;
pub(super) use writer::TextWriter;
