//! Names and indices in the text form, as a rig's ids.

use super::values::Reference;
use crate::replay::ReplayFault;
use crate::replay::bytes::Parsed;
use crate::replay::declaration::Names;

/// Finds what one character names in its rig.
pub(super) struct Lookup<'a> {
    pub names: &'a Names,
    /// Whether an index past the end of its list is refused. A game may have recorded one, but in
    /// a file written by hand it is a slip.
    pub strict: bool,
}

impl Lookup<'_> {
    pub fn find(
        &self,
        kind: &str,
        part: &Reference,
        names: &[String],
        max: usize,
    ) -> Parsed<usize> {
        const NAMES_SHOWN: usize = 20;
        let why = match part {
            &Reference::Index(index) if index < names.len() || !self.strict && index <= max => {
                return Ok(index);
            }
            Reference::Index(index) => format!("its rig has no {kind} {index}"),
            Reference::Name(name) => match names.iter().position(|own| own == name) {
                Some(index) => return Ok(index),
                None if names.is_empty() && !self.strict => {
                    format!("{kind} {name:?} is unknown without the rig's file; give an index")
                }
                None => {
                    let known = &names[..names.len().min(NAMES_SHOWN)];
                    format!("its rig has no {kind} {name:?}, only {known:?}")
                }
            },
        };
        Err(ReplayFault::Invalid(why))
    }
}
