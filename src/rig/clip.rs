//! An animation: its curves, its events and its root motion.

use glam::Vec3;

use super::{JointId, Track};

/// A named animation. What it has no track for stays at rest.
#[derive(Debug, Clone, PartialEq)]
pub struct Clip {
    pub(crate) name: String,
    pub(crate) duration: f32,
    pub(crate) tracks: Vec<Track>,
    pub(crate) events: Vec<ClipEvent>,
    pub(crate) root: Option<JointId>,
    /// Whether its tracks came from a file, which the rig's hash covers instead.
    pub(crate) imported: bool,
    /// What was taken out of the root's track, in model space.
    pub(crate) travel: Option<Track>,
}

/// A named instant in a clip, such as a footstep.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct ClipEvent {
    /// What the game calls it.
    pub name: String,
    /// Seconds into the clip.
    pub time: f32,
}

impl Clip {
    /// A clip that lasts from time zero to the last key of any track.
    pub fn new(name: impl Into<String>, tracks: impl IntoIterator<Item = Track>) -> Self {
        let tracks: Vec<Track> = tracks.into_iter().collect();
        let last_keys = tracks.iter().filter_map(|track| track.keys.times.last());
        let duration = last_keys.fold(0.0, |latest, &time| time.max(latest));
        Self {
            name: name.into(),
            duration,
            tracks,
            events: Vec::new(),
            root: None,
            imported: false,
            travel: None,
        }
    }

    /// Changes its name.
    pub fn rename(&mut self, name: impl Into<String>) -> &mut Self {
        self.name = name.into();
        self
    }

    /// Marks an instant, which an [`Animator`](crate::Animator) reports as it passes.
    pub fn add_event(&mut self, name: impl Into<String>, time: f32) -> &mut Self {
        let at = self.events.partition_point(|event| event.time <= time);
        self.events.insert(at, ClipEvent { name: name.into(), time });
        self
    }

    /// Makes the clip play on the spot: when the rig is built, the movement of `root` along the
    /// ground leaves the pose and becomes its [`travel`](Self::travel).
    pub fn extract_root_motion(&mut self, root: JointId) -> &mut Self {
        self.root = Some(root);
        self
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its length in seconds; zero for a single pose.
    #[inline]
    pub fn duration(&self) -> f32 {
        self.duration
    }

    /// Its events, earliest first.
    pub fn events(&self) -> &[ClipEvent] {
        &self.events
    }

    /// How far the extracted root motion has gone by `time`, in model space. Zero without any.
    pub fn travel(&self, time: f32) -> Vec3 {
        self.travel.as_ref().map_or(Vec3::ZERO, |track| track.at(time).truncate())
    }
}
