//! A rig's identity.

use std::fmt;

/// A digest of a rig's files and of all that code added or changed. It is the same on every machine.
/// File names, limits and generated levels of detail do not count.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct RigHash(pub(crate) [u8; 32]);

impl RigHash {
    /// The digest itself.
    pub fn as_bytes(&self) -> &[u8; 32] {
        &self.0
    }
}

impl fmt::Display for RigHash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}

impl fmt::Debug for RigHash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "RigHash({self})")
    }
}
