//! Putting rigs into a recording.

use super::bytes::Parsed;
use super::declaration::Files;
use super::error::within;
use super::{RigDeclaration, limits};
use crate::import::built_in::BuiltIn;
use crate::rig::Rig;

/// Of one recording's embedded files. The rest of the format's limit is left for rigs' names.
const BUDGET: usize = limits::BYTES / 16 * 15;

#[derive(Default)]
pub(super) struct Embedder {
    bytes: usize,
}

impl Embedder {
    /// Puts the files of `rig` into a declaration. Every reader has the built-in rigs, so
    /// their declarations need none.
    pub fn embed(&mut self, rig: &Rig, declaration: &mut RigDeclaration) -> Parsed<()> {
        let is_built_in = BuiltIn::with_hash(rig.hash()).is_some()
            && declaration.hash.is_none_or(|hash| hash == rig.hash());
        if is_built_in {
            declaration.hash = Some(rig.hash());
            return Ok(());
        }
        let files = rig.source_files();
        let bytes: usize = files.iter().map(|(_, contents)| contents.len()).sum();
        self.bytes = within("bytes of embedded rigs", (self.bytes + bytes) as u64, BUDGET)?;
        declaration.files = Files::from(files);
        Ok(())
    }
}
