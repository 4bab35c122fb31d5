//! Clips from another file, matched to this rig's joints by name.

use std::collections::BTreeSet;

use glam::{Affine3A, Quat, Vec4};

use super::{ancestors, match_morphs, match_nodes};
use crate::cook::builder::Node;
use crate::cook::{RigBuilder, hash};
use crate::rig::geometry::invert;
use crate::rig::keys::Target;
use crate::rig::{Clip, ClipId, Interpolation, JointId, Keys, MorphId, RigError, Track, Warning};

/// What [`RigBuilder::add_clips_from`] did, and what it could not match.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ClipReport {
    /// The clips added.
    pub clips: Vec<ClipId>,
    /// Joints and morphs that those clips move and this rig lacks. Their tracks were left out.
    pub unmatched: Vec<String>,
    /// This rig's joints that the other file lacks. They stay at rest.
    pub undriven: Vec<String>,
}

impl RigBuilder {
    /// Adds the clips of another file made for the same skeleton. `rename` gives each clip's new
    /// name, or `None` to leave it out. Fails, adding nothing, if a clip matches no joint or morph.
    ///
    /// Names match in any case and behind any prefix, such as `rig:Hips`. Units and axes may differ
    /// above the skeleton; proportions and the joints' own axes are not retargeted.
    ///
    /// ```no_run
    /// # use throng::{LoadOptions, RigBuilder};
    /// let mut hero = RigBuilder::load("hero.glb", &LoadOptions::default())?;
    /// let walk = RigBuilder::load("walk.fbx", &LoadOptions::default())?;
    /// let report = hero.add_clips_from(&walk, |take| (take == "Take 001").then(|| "walk".into()))?;
    /// assert!(report.unmatched.is_empty());
    /// # Ok::<(), throng::RigError>(())
    /// ```
    pub fn add_clips_from(
        &mut self,
        source: &RigBuilder,
        mut rename: impl FnMut(&str) -> Option<String>,
    ) -> Result<ClipReport, RigError> {
        let transfer = Transfer::new(source, self);
        let (mut clips, mut unmatched, mut taken) = (Vec::new(), BTreeSet::new(), Vec::new());
        for (index, clip) in source.clips.iter().enumerate() {
            let Some(name) = rename(&clip.name) else { continue };
            let converted = transfer.clip(clip, &mut unmatched);
            let mut clip = converted.map_err(|error| error.in_file(source.path.as_deref()))?;
            (clip.name, clip.imported) = (name, true);
            clips.push(clip);
            taken.push(index as u32);
        }
        let undriven = transfer.undriven();

        self.origin.note(&[hash::of(source).as_bytes(), bytemuck::cast_slice(&taken)]);
        let unmatched: Vec<String> = unmatched.into_iter().collect();
        if !unmatched.is_empty() {
            let place = format_args!("clips of {:?}", source.name);
            let message = format_args!("the rig has no {unmatched:?}; their tracks are left out");
            self.warnings.push(Warning::new("clip-target-unmatched", place, message));
        }
        let first = self.clips.len();
        self.clips.extend(clips);
        let clips = (first..self.clips.len()).map(ClipId::new).collect();
        Ok(ClipReport { clips, unmatched, undriven })
    }
}

struct Transfer<'a> {
    from: &'a RigBuilder,
    to: &'a RigBuilder,
    /// For each node of the source.
    links: Vec<Link>,
    morphs: Vec<Option<usize>>,
}

#[derive(Clone, Copy)]
enum Link {
    Unmatched,
    /// Above a skeleton whose space differs, so that its motion would mean something else.
    Skipped,
    To(JointId, Conversion),
}

/// From the space of a source joint's parent into that of its match's parent.
#[derive(Clone, Copy)]
struct Conversion {
    scale: f32,
    rotation: Quat,
    translation: Vec4,
}

impl Conversion {
    const NONE: Self = Self { scale: 1.0, rotation: Quat::IDENTITY, translation: Vec4::ZERO };

    /// `None` where both spaces are the same.
    fn between(from: Affine3A, to: Affine3A) -> Option<Self> {
        let change = invert(&to)? * from;
        if change.abs_diff_eq(Affine3A::IDENTITY, 1e-4) || change.matrix3.determinant() <= 0.0 {
            return None;
        }
        let (scale, rotation, translation) = change.to_scale_rotation_translation();
        let (rotation, translation) = (rotation.normalize(), translation.extend(0.0));
        Some(Self { scale: scale.element_sum() / 3.0, rotation, translation })
    }

    fn apply(&self, track: &mut Track) {
        let cubic = track.keys.interpolation == Interpolation::Cubic;
        for (index, value) in track.keys.values.iter_mut().enumerate() {
            let offset = if cubic && index % 3 != 1 { Vec4::ZERO } else { self.translation };
            match track.target {
                Target::Rotation(_) => *value = (self.rotation * Quat::from_vec4(*value)).into(),
                Target::Translation(_) => {
                    *value = (self.rotation * value.truncate() * self.scale).extend(0.0) + offset;
                }
                _ => {}
            }
        }
    }
}

impl<'a> Transfer<'a> {
    fn new(from: &'a RigBuilder, to: &'a RigBuilder) -> Self {
        let matches = match_nodes(from, to);
        let mut links: Vec<Link> = Vec::with_capacity(matches.len());
        // For each source node within a skeleton, that skeleton's change of unit.
        let mut units: Vec<Option<f32>> = Vec::with_capacity(matches.len());
        for (index, &target) in matches.iter().enumerate() {
            let mut unit = ancestors(&from.nodes, index).next().and_then(|parent| units[parent]);
            let mut conversion = Conversion { scale: unit.unwrap_or(1.0), ..Conversion::NONE };
            if let Some(top) = target.filter(|&top| unit.is_none() && to.nodes[top].is_joint) {
                let spaces = (parent_space(&from.nodes, index), parent_space(&to.nodes, top));
                if let Some(change) = Conversion::between(spaces.0, spaces.1) {
                    ancestors(&from.nodes, index).for_each(|above| links[above] = Link::Skipped);
                    conversion = change;
                }
                unit = Some(conversion.scale);
            }
            links.push(target.map_or(Link::Unmatched, |to| Link::To(JointId::new(to), conversion)));
            units.push(unit);
        }
        Self { from, to, links, morphs: match_morphs(from, to) }
    }

    fn clip(&self, source: &Clip, unmatched: &mut BTreeSet<String>) -> Result<Clip, RigError> {
        let place = format_args!("clip {:?}", source.name);
        let unknown = || RigError::invalid(place, "it drives a joint or morph that does not exist");
        let mut clip = source.clone();
        let mut is_turned = vec![false; self.links.len()];
        for mut track in std::mem::take(&mut clip.tracks) {
            if let Target::Morph(morph) = track.target {
                match *self.morphs.get(morph.index()).ok_or_else(unknown)? {
                    Some(own) => clip
                        .tracks
                        .push(Track { target: Target::Morph(MorphId::new(own)), ..track }),
                    None => _ = unmatched.insert(self.from.morphs[morph.index()].name.clone()),
                }
            } else if let Some(joint) = track.target.joint().map(JointId::index) {
                match self.links.get(joint).ok_or_else(unknown)? {
                    Link::To(own, conversion) => {
                        is_turned[joint] |= track.is_rotation();
                        conversion.apply(&mut track);
                        track.target.joint_mut().into_iter().for_each(|joint| *joint = *own);
                        clip.tracks.push(track);
                    }
                    Link::Unmatched => _ = unmatched.insert(self.from.nodes[joint].name.clone()),
                    Link::Skipped => {}
                }
            }
        }
        if clip.tracks.is_empty() && !source.tracks.is_empty() {
            let theirs: Vec<_> = unmatched.iter().take(4).collect();
            let ours: Vec<_> = self.joint_names().map(|(_, name)| name).take(4).collect();
            let cause =
                format!("it moves {theirs:?} and so on, but the rig's joints are like {ours:?}");
            return Err(RigError::invalid(place, cause));
        }

        // The artist saw unkeyed joints in the other file's rest pose, which may not be this one's.
        for ((link, node), is_turned) in self.links.iter().zip(&self.from.nodes).zip(is_turned) {
            let Link::To(own, conversion) = link else { continue };
            let (own_node, rest) =
                (&self.to.nodes[own.index()], conversion.rotation * node.rest.rotation);
            if !is_turned
                && own_node.is_joint
                && rest.dot(own_node.rest.rotation).abs() < 1.0 - 1e-6
            {
                clip.tracks.push(Track::rotation(*own, Keys::linear([(0.0, rest)])));
            }
        }
        clip.root = source.root.and_then(|root| match self.links.get(root.index())? {
            Link::To(own, _) => Some(*own),
            _ => None,
        });
        Ok(clip)
    }

    fn joint_names(&self) -> impl Iterator<Item = (usize, &str)> {
        let nodes = self.to.nodes.iter().enumerate();
        nodes.filter(|(_, node)| node.is_joint).map(|(index, node)| (index, &*node.name))
    }

    fn undriven(&self) -> Vec<String> {
        let driven: BTreeSet<&str> = (self.links.iter())
            .filter_map(|link| if let Link::To(own, _) = link { Some(own.index()) } else { None })
            .map(|own| &*self.to.nodes[own].name)
            .collect();
        let names = self.joint_names().map(|(_, name)| name);
        names.filter(|name| !driven.contains(name)).map(str::to_owned).collect()
    }
}

fn parent_space(nodes: &[Node], node: usize) -> Affine3A {
    ancestors(nodes, node).fold(Affine3A::IDENTITY, |below, i| nodes[i].rest.to_affine() * below)
}
