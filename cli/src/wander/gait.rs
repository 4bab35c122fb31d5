//! Guessing which clips a rig wanders with, and how fast they carry it.

use anyhow::Result;
use throng::glam::{Vec2, Vec3, Vec3Swizzles};
use throng::{ClipId, Layer, Pose, Rig};

/// A clip, and the movement that keeps its feet planted.
#[derive(Debug, Clone, Copy)]
pub struct Gait {
    pub clip: ClipId,
    pub duration: f32,
    /// In model units a second, along X and Z.
    pub velocity: Vec2,
}

/// What a rig can do. Without a clip for something, it does the nearest thing that it can.
#[derive(Debug, Clone, Copy)]
pub struct Gaits {
    pub idle: Gait,
    pub walk: Gait,
    pub run: Gait,
    pub wave: Gait,
}

impl Gaits {
    /// `None` for a rig without clips.
    pub fn of(rig: &Rig) -> Result<Option<Self>> {
        if rig.clips().is_empty() {
            return Ok(None);
        }
        let idle = named(rig, &["idle", "stand", "survey"]);
        let (walk, run) = (named(rig, &["walk"]), named(rig, &["run", "jog", "gallop"]));
        let wave = named(rig, &["wave", "cheer", "greet", "dance"]);

        let walk = Gait::moving(rig, walk.or(run).or(idle).unwrap_or(ClipId::new(0)))?;
        let run = run.map_or(Ok(walk), |clip| Gait::moving(rig, clip))?;
        let idle = idle.map_or(walk, |clip| Gait::standing(rig, clip));
        let wave = wave.map_or(idle, |clip| Gait::standing(rig, clip));
        Ok(Some(Self { idle, walk, run, wave }))
    }
}

/// The clip with the shortest name that has one of `words`: "Walk" rather than "Walk_Backwards".
fn named(rig: &Rig, words: &[&str]) -> Option<ClipId> {
    words.iter().find_map(|word| {
        let names = rig.clips().iter().map(|clip| clip.name().to_lowercase()).enumerate();
        let best = names.filter(|(_, name)| name.contains(word)).min_by_key(|(_, name)| name.len());
        best.map(|(index, _)| ClipId::new(index))
    })
}

impl Gait {
    fn standing(rig: &Rig, clip: ClipId) -> Self {
        Self { clip, duration: rig.clips()[clip.index()].duration(), velocity: Vec2::ZERO }
    }

    /// The ground moves as the lowest vertex does while a foot is down. The median passes over
    /// the instants when a foot lands or lifts.
    fn moving(rig: &Rig, clip: ClipId) -> Result<Self> {
        const SAMPLES: usize = 32;
        let gait = Self::standing(rig, clip);
        let step = gait.duration / SAMPLES as f32;
        let mut contacts = Vec::new();
        let mut before = body_at(rig, clip, 0.0)?;
        for sample in 1..=SAMPLES {
            let after = body_at(rig, clip, sample as f32 * step)?;
            let moves = before.iter().zip(&after);
            let moves = moves.map(|(from, to)| (from.y + to.y, (from - to).xz() / step));
            contacts.extend(moves.min_by(|a, b| a.0.total_cmp(&b.0)));
            before = after;
        }
        // A runner is in the air for much of the time.
        contacts.sort_by(|a, b| a.0.total_cmp(&b.0));
        contacts.truncate(SAMPLES / 2);
        contacts.sort_by(|a, b| a.1.length().total_cmp(&b.1.length()));
        let median = contacts.get(contacts.len() / 2).map(|&(_, velocity)| velocity);
        let velocity = median.filter(|velocity| velocity.is_finite()).unwrap_or_default();
        // Rigs face along an axis; the rest is a foot's sway.
        let axis = if velocity.x.abs() > velocity.y.abs() { Vec2::X } else { Vec2::Y };
        Ok(Self { velocity: velocity * axis, ..gait })
    }
}

fn body_at(rig: &Rig, clip: ClipId, time: f32) -> Result<Vec<Vec3>> {
    let pose = Pose::new(rig, &[Layer::new(clip, time)], None)?;
    Ok(rig.meshes().iter().flat_map(|mesh| pose.skin(mesh).positions).collect())
}
