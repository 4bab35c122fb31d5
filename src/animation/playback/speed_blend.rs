//! Choosing and pacing clips by how fast a character moves.

use std::sync::Arc;

use crate::rig::history::Epoch;
use crate::rig::{ClipId, Rig};

/// Looping clips such as idle, walk and run, mixed by ground speed with their feet in phase.
///
/// The two clips nearest in speed share one cycle, paced so that the feet stay planted, also beyond
/// the fastest clip. Each must hold one stride, starting on the same foot. A clip of speed zero keeps
/// its own time. Make one for all characters: clones share it. It outlasts a
/// [hot reload](crate::Rigs::replace).
#[derive(Debug, Clone, PartialEq)]
pub struct SpeedBlend {
    /// Slowest first.
    clips: Arc<[(ClipId, f32)]>,
    /// When `clips` were last known to be ids of their rig.
    pub(super) epoch: Epoch,
}

/// A blend at one ground speed.
pub(super) struct Shares {
    /// The weight of the standing clip.
    pub standing: f32,
    /// Clips and their weights.
    pub moving: [Option<(ClipId, f32)>; 2],
    pub cycles_per_second: f64,
}

impl SpeedBlend {
    /// From clips, each with the speed that it shows, in model units a second. Those whose speed is
    /// negative, not finite or already taken are left out.
    pub fn new(clips: impl IntoIterator<Item = (ClipId, f32)>) -> Self {
        let usable = |(_, speed): &(ClipId, f32)| (0.0..f32::INFINITY).contains(speed);
        let mut clips: Vec<_> = clips.into_iter().filter(usable).collect();
        clips.sort_by(|a, b| a.1.total_cmp(&b.1));
        clips.dedup_by_key(|(_, speed)| *speed);
        Self { clips: clips.into(), epoch: Epoch::now() }
    }

    /// Takes its ids to those that `rig` had at `epoch`.
    pub(super) fn follow(&mut self, rig: &Rig, epoch: Epoch) {
        for remap in rig.history.between(self.epoch, epoch) {
            self.clips =
                self.clips.iter().map(|&(clip, speed)| (remap.clip(clip), speed)).collect();
        }
        self.epoch = epoch;
    }

    pub(super) fn standing_clip(&self) -> Option<ClipId> {
        self.clips.first().filter(|(_, speed)| *speed == 0.0).map(|&(clip, _)| clip)
    }

    pub(super) fn contains(&self, clip: ClipId) -> bool {
        self.clips.iter().any(|&(own, _)| own == clip)
    }

    /// Passes over clips that `rig` lacks.
    pub(super) fn shares(&self, rig: &Rig, ground_speed: f32) -> Shares {
        let speed = ground_speed.abs();
        let known = self.clips.iter().filter(|(clip, _)| clip.index() < rig.clips().len());
        let slower = known.clone().rfind(|(_, own)| *own <= speed);
        let faster = known.clone().find(|(_, own)| *own > speed);
        let faster_weight = match (slower, faster) {
            (Some((_, low)), Some((_, high))) => (speed - low) / (high - low),
            (Some(_), None) => 0.0,
            (None, _) => 1.0,
        };

        let mut shares = Shares { standing: 0.0, moving: [None; 2], cycles_per_second: 0.0 };
        let mut stride = 0.0;
        let pair = [(slower, 1.0 - faster_weight), (faster, faster_weight)];
        for (place, (entry, weight)) in shares.moving.iter_mut().zip(pair) {
            let Some(&(clip, own_speed)) = entry else { continue };
            if own_speed == 0.0 {
                shares.standing = weight;
            } else {
                *place = Some((clip, weight));
                stride += f64::from(weight * own_speed * rig.clips()[clip.index()].duration());
            }
        }
        if stride > 0.0 {
            shares.cycles_per_second = f64::from(ground_speed) / stride;
        }
        shares
    }
}
