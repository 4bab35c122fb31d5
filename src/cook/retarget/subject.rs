//! One of the two skeletons, with all that its builder says about it.

use std::fmt::Display;

use super::body::Body;
use super::reference::Reference;
use super::roles::{Humanoid, Missing, Search};
use super::skeleton::Skeleton;
use crate::cook::RigBuilder;
use crate::rig::validate::{Counts, require};
use crate::rig::{Clip, RigError, Transform};

/// Where a manifest says what the model's joints are, and a clip file's.
pub(super) const MODEL: &str = "under `model`";
pub(super) const SOURCE: &str = "to its `[[clips]]` entry";

pub(super) struct Subject<'a> {
    pub builder: &'a RigBuilder,
    pub skeleton: Skeleton<'a>,
    /// The reference pose that a user named, and the bind pose.
    pub named: Option<Vec<Transform>>,
    pub bind: Option<Vec<Transform>>,
}

impl<'a> Subject<'a> {
    pub fn of(builder: &'a RigBuilder) -> Result<Self, RigError> {
        let read = || {
            let skeleton = Skeleton::of(builder)?;
            let mut given = builder.hints.roles.iter().filter_map(|&(_, joint)| joint);
            require(given.all(|j| j < skeleton.len()), "roles", "a joint does not exist")?;
            let mut subject = Self { builder, named: None, bind: skeleton.bind_pose(), skeleton };
            if let Some((clip, time)) = &builder.hints.reference {
                subject.check(clip)?;
                let cause = format_args!("{time} is outside its {} seconds", clip.duration);
                let place = format_args!("reference pose, clip {:?}", clip.name);
                require((0.0..=clip.duration).contains(time), place, cause)?;
                subject.named = Some(subject.skeleton.sample(clip, *time));
            }
            Ok(subject)
        };
        read().map_err(|error: RigError| error.in_file(builder.path.as_deref()))
    }

    pub fn check(&self, clip: &Clip) -> Result<(), RigError> {
        let nodes = &self.builder.nodes;
        Counts::of(self.builder).check_clip(clip, |joint| &nodes[joint.index()].name)
    }

    /// The clips that can show how it stands.
    pub fn clips(&self) -> impl Iterator<Item = &Clip> {
        let clips = self.builder.clips.iter();
        clips.filter(|clip| !clip.tracks.is_empty() && self.check(clip).is_ok())
    }

    /// The best pose that it has without looking at its clips.
    pub fn pose(&self) -> Vec<Transform> {
        self.named.as_ref().or(self.bind.as_ref()).cloned().unwrap_or_else(|| self.skeleton.rest())
    }

    pub fn humanoid(&self) -> Result<Humanoid, Missing> {
        let search = |locals: Vec<Transform>, is_standing| {
            let pose = self.skeleton.place(&locals);
            Search::new(&self.skeleton, &self.builder.hints.roles, &pose).humanoid(is_standing)
        };
        // Without a skin, the default pose may be none that a body can take, or a crawl.
        let first = self.clips().next().filter(|_| self.bind.is_none() && self.named.is_none());
        search(self.pose(), true).or_else(|missing| {
            let Some(clip) = first else { return Err(missing) };
            search(self.skeleton.sample(clip, 0.0), false).or(Err(missing))
        })
    }

    pub fn body(&self, humanoid: &Humanoid, is_source: bool) -> Body<'_> {
        let (skeleton, roles) = (&self.skeleton, &humanoid.roles);
        let reference = if is_source && self.bind.is_none() {
            Reference::from_clips(
                skeleton,
                roles,
                self.named.clone(),
                &Vec::from_iter(self.clips()),
            )
        } else {
            Reference::trusted(skeleton, roles, self.pose())
        };
        Body::humanoid(skeleton, humanoid, reference)
    }

    pub fn refusal(&self, Missing(roles): &Missing, place: &str) -> RigError {
        let names = Vec::from_iter(roles.iter().map(|role| role.name()));
        let entries = Vec::from_iter(names.iter().map(|name| format!("{name} = \"JOINT\"")));
        let cause = format_args!(
            "it is not a humanoid, or it is not clear which joints are its {}. In a manifest, add \
             `roles = {{ {} }}` {place}; or for a creature, add \
             `joint_map = {{ \"THEIRS\" = \"OURS\" }}` to the `[[clips]]` entry. \
             `throng inspect --json` lists the joints",
            names.join(", "),
            entries.join(", "),
        );
        self.error(cause)
    }

    pub fn error(&self, cause: impl Display) -> RigError {
        let place = format_args!("skeleton of {:?}", self.builder.name);
        RigError::invalid(place, cause).in_file(self.builder.path.as_deref())
    }
}
