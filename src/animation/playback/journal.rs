//! What an animator is asked between a hot reload and its next step.

use super::mixer::{Command, Mixer};
use crate::rig::Rig;
use crate::rig::history::Epoch;

/// Bounds the memory of an animator that is commanded but never advanced.
const MAX_COMMANDS: usize = 64;

/// Some rig has been renumbered, and the animator cannot tell if it is its own until it next sees
/// that. If so, its old ids and the commands' new ones do not compare. So it obeys as if not, and keeps
/// what it needs to do them again.
#[derive(Debug, Clone)]
pub(super) struct Journal {
    before: Mixer,
    commands: Vec<(Epoch, Command)>,
    pub after: Mixer,
}

impl Journal {
    pub fn new(mixer: Mixer) -> Self {
        Self { before: mixer.clone(), commands: Vec::new(), after: mixer }
    }

    pub fn apply(&mut self, command: Command) {
        if self.commands.len() == MAX_COMMANDS {
            self.before.clone_from(&self.after);
            self.commands.clear();
        }
        self.commands.push((Epoch::now(), command.clone()));
        self.after.apply(command);
    }

    /// The mixer that the commands leave, each meeting the ids of its own epoch.
    pub fn replay(&self, rig: &Rig) -> Mixer {
        let mut mixer = self.before.clone();
        for (epoch, command) in &self.commands {
            mixer.follow(rig, *epoch);
            mixer.apply(command.clone());
        }
        mixer
    }
}
