//! Clips from another file, matched to this rig's joints by name.

use std::collections::BTreeSet;

use glam::{Affine3A, Mat3A, Quat, Vec3, Vec4};

use super::{ADVICE, ancestors, match_morphs, match_nodes};
use crate::cook::builder::Node;
use crate::cook::{RigBuilder, hash};
use crate::rig::geometry::invert;
use crate::rig::keys::Target;
use crate::rig::{
    Clip, ClipId, Interpolation, JointId, Keys, MorphId, RigError, Track, Transform, Warning,
};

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
    /// above the skeleton; for other proportions or joint axes, see
    /// [`retarget_clips_from`](Self::retarget_clips_from).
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
        rename: impl FnMut(&str) -> Option<String>,
    ) -> Result<ClipReport, RigError> {
        let transfer = Transfer::new(source, self);
        let mut misfits = Vec::new();
        let taken = Taken::new(source, rename, transfer.undriven(), |clip, unmatched| {
            let converted = transfer.clip(clip, unmatched)?;
            misfits.push(transfer.misfit(clip));
            Ok(converted)
        })?;
        for (clip, misfit) in taken.clips.iter().zip(misfits) {
            let place = format_args!("clip {:?}", clip.name);
            self.warnings
                .extend(misfit.map(|why| Warning::new(Warning::OTHER_SKELETON, place, why)));
        }
        Ok(self.accept_clips(source, taken))
    }

    pub(in crate::cook) fn accept_clips(
        &mut self,
        source: &RigBuilder,
        taken: Taken,
    ) -> ClipReport {
        let Taken { clips, indices, unmatched, undriven } = taken;
        self.origin.note(&[hash::of(source).as_bytes(), bytemuck::cast_slice(&indices)]);
        let unmatched: Vec<String> = unmatched.into_iter().collect();
        if !unmatched.is_empty() {
            let place = format_args!("clips of {:?}", source.name);
            let message = format_args!("the rig has no {unmatched:?}; their tracks are left out");
            self.warnings.push(Warning::new("clip-target-unmatched", place, message));
        }
        let first = self.clips.len();
        self.clips.extend(clips);
        let clips = (first..self.clips.len()).map(ClipId::new).collect();
        ClipReport { clips, unmatched, undriven }
    }

    /// The names of its joints, but for those of the `driven` nodes.
    pub(in crate::cook) fn joints_but(&self, driven: impl Iterator<Item = usize>) -> Vec<String> {
        let driven: BTreeSet<&str> = driven.map(|node| &*self.nodes[node].name).collect();
        let joints =
            self.nodes.iter().filter(|node| node.is_joint && !driven.contains(&*node.name));
        joints.map(|node| node.name.clone()).collect()
    }
}

/// Another file's clips, converted and ready to add.
#[derive(Default)]
pub(in crate::cook) struct Taken {
    pub clips: Vec<Clip>,
    /// Of each, in that file.
    indices: Vec<u32>,
    unmatched: BTreeSet<String>,
    undriven: Vec<String>,
}

impl Taken {
    /// `convert` adds the names of what it leaves out to a set.
    pub fn new(
        source: &RigBuilder,
        mut rename: impl FnMut(&str) -> Option<String>,
        undriven: Vec<String>,
        mut convert: impl FnMut(&Clip, &mut BTreeSet<String>) -> Result<Clip, RigError>,
    ) -> Result<Self, RigError> {
        let mut taken = Self { undriven, ..Self::default() };
        for (index, clip) in source.clips.iter().enumerate() {
            let Some(name) = rename(&clip.name) else { continue };
            let converted = convert(clip, &mut taken.unmatched);
            let clip = converted.map_err(|error| error.in_file(source.path.as_deref()))?;
            taken.clips.push(Clip { name, imported: true, ..clip });
            taken.indices.push(index as u32);
        }
        Ok(taken)
    }
}

/// Copies keys from one skeleton to another that is like it.
pub(in crate::cook) struct Transfer<'a> {
    pub from: &'a RigBuilder,
    pub to: &'a RigBuilder,
    /// For each node of the source.
    pub links: Vec<Link>,
    morphs: Vec<Option<usize>>,
}

#[derive(Clone, Copy)]
pub(in crate::cook) enum Link {
    Unmatched,
    /// Left out on purpose: above a skeleton whose space differs, say, so that its motion would mean
    /// something else.
    Skipped,
    To(JointId, Conversion),
}

impl Link {
    pub fn joint(&self) -> Option<usize> {
        if let Self::To(joint, _) = self { Some(joint.index()) } else { None }
    }
}

/// From a source joint's local transform to its match's.
#[derive(Clone, Copy)]
pub(in crate::cook) struct Conversion {
    // Between their parents' spaces.
    scale: f32,
    rotation: Quat,
    translation: Vec4,
    /// Between their own axes and scales, where those differ.
    own: Option<(Quat, Mat3A)>,
}

impl Conversion {
    const NONE: Self =
        Self { scale: 1.0, rotation: Quat::IDENTITY, translation: Vec4::ZERO, own: None };

    /// `None` where both spaces are the same.
    fn between(from: Affine3A, to: Affine3A) -> Option<Self> {
        let change = invert(&to)? * from;
        Self::of(change).filter(|_| !change.abs_diff_eq(Affine3A::IDENTITY, 1e-4))
    }

    /// `None` for a mirror.
    fn of(change: Affine3A) -> Option<Self> {
        (change.matrix3.determinant() > 0.0).then(|| {
            let (scale, rotation, translation) = change.to_scale_rotation_translation();
            let (rotation, translation) = (rotation.normalize(), translation.extend(0.0));
            Self { scale: scale.element_sum() / 3.0, rotation, translation, own: None }
        })
    }

    /// The one that turns the transform `from` into `to`, given the `change` between their spaces.
    pub fn onto(change: Affine3A, from: &Transform, to: &Transform) -> Option<Self> {
        let spaces = Self::of(change)?;
        let axes = ((spaces.rotation * from.rotation).inverse() * to.rotation).normalize();
        // Each new axis takes the scales of the old ones, as far as it lies along them.
        let shares = Mat3A::from_cols_array(
            &Mat3A::from_quat(axes.inverse()).to_cols_array().map(|x| x * x),
        );
        let scales = Mat3A::from_diagonal(to.scale / (shares * from.scale)) * shares;
        scales.is_finite().then_some(Self { own: Some((axes, scales)), ..spaces })
    }

    /// Whether it keeps the unit, and turns by less than 40°.
    fn is_slight(&self) -> bool {
        (self.scale - 1.0).abs() < 0.01 && self.rotation.w.abs() > 0.94
    }

    pub fn point(&self, point: Vec3) -> Vec3 {
        self.rotation * point * self.scale + self.translation.truncate()
    }

    fn turn(&self, rotation: Quat) -> Quat {
        let turned = self.rotation * rotation;
        self.own.map_or(turned, |(axes, _)| turned * axes)
    }

    fn apply(&self, track: &mut Track) {
        let cubic = track.keys.interpolation == Interpolation::Cubic;
        for (index, value) in track.keys.values.iter_mut().enumerate() {
            let offset = if cubic && index % 3 != 1 { Vec4::ZERO } else { self.translation };
            match track.target {
                Target::Rotation(_) => *value = self.turn(Quat::from_vec4(*value)).into(),
                Target::Translation(_) => {
                    *value = (self.rotation * value.truncate() * self.scale).extend(0.0) + offset;
                }
                Target::Scale(_) => {
                    *value = self.own.map_or(*value, |(_, by)| (by * value.truncate()).extend(0.0));
                }
                Target::Morph(_) => {}
            }
        }
    }
}

impl<'a> Transfer<'a> {
    /// Links joints by name.
    pub fn new(from: &'a RigBuilder, to: &'a RigBuilder) -> Self {
        let matches = match_nodes(from, to);
        let metres = from.hints.is_unitless.then(|| unit(from, to, &matches)).flatten();
        let metres = Affine3A::from_scale(Vec3::splat(metres.unwrap_or(1.0)));
        let tracks = from.clips.iter().flat_map(|clip| &clip.tracks).filter(|track| track.varies());
        let is_animated =
            BTreeSet::from_iter(tracks.filter_map(|t| Some(t.target.joint()?.index())));
        let mut links: Vec<Link> = Vec::with_capacity(matches.len());
        // For each source node within a skeleton, that skeleton's change of unit.
        let mut units: Vec<Option<f32>> = Vec::with_capacity(matches.len());
        for (index, &target) in matches.iter().enumerate() {
            let mut unit = ancestors(&from.nodes, index).next().and_then(|parent| units[parent]);
            let mut conversion = Conversion { scale: unit.unwrap_or(1.0), ..Conversion::NONE };
            if let Some(top) = target.filter(|&top| unit.is_none() && to.nodes[top].is_joint) {
                let spaces =
                    (metres * parent_space(&from.nodes, index), parent_space(&to.nodes, top));
                // A parent that both have, and that clips move, differs by its pose and not by its axes.
                let parent = ancestors(&from.nodes, index).next().filter(|&p| matches[p].is_some());
                let is_posed = |change: &Conversion| {
                    change.is_slight() && parent.is_some_and(|parent| is_animated.contains(&parent))
                };
                let change = Conversion::between(spaces.0, spaces.1);
                if let Some(change) = change.filter(|change| !is_posed(change)) {
                    ancestors(&from.nodes, index).for_each(|above| links[above] = Link::Skipped);
                    conversion = change;
                }
                unit = Some(conversion.scale);
            }
            links.push(target.map_or(Link::Unmatched, |to| Link::To(JointId::new(to), conversion)));
            units.push(unit);
        }
        Self::with_links(from, to, links)
    }

    pub fn with_links(from: &'a RigBuilder, to: &'a RigBuilder, links: Vec<Link>) -> Self {
        Self { from, to, links, morphs: match_morphs(from, to) }
    }

    /// Reports no joint as unmatched.
    pub fn quiet(mut self) -> Self {
        self.links
            .iter_mut()
            .filter(|link| link.joint().is_none())
            .for_each(|l| *l = Link::Skipped);
        self
    }

    /// [`convert`](Self::convert), unless nothing of the clip would be left.
    fn clip(&self, source: &Clip, unmatched: &mut BTreeSet<String>) -> Result<Clip, RigError> {
        let mut clip = self.convert(source, unmatched)?;
        if clip.tracks.is_empty() && !source.tracks.is_empty() {
            let theirs: Vec<_> = unmatched.iter().take(4).collect();
            let joints = self.to.nodes.iter().filter(|node| node.is_joint);
            let ours: Vec<_> = joints.map(|node| &node.name).take(4).collect();
            let cause = format_args!(
                "it moves {theirs:?} and so on, but the rig's joints are like {ours:?}; {ADVICE}"
            );
            return Err(RigError::invalid(format_args!("clip {:?}", source.name), cause));
        }
        self.add_rest_keys(&mut clip, false);
        Ok(clip)
    }

    /// The artist saw unkeyed joints in the other file's rest pose, which may not be this one's.
    /// Only a copy that `is_whole` takes their places too, and the nodes that are not joints.
    pub fn add_rest_keys(&self, clip: &mut Clip, is_whole: bool) {
        let mut is_keyed = vec![[false, !is_whole]; self.to.nodes.len()];
        for track in &clip.tracks {
            match track.target {
                Target::Rotation(joint) => is_keyed[joint.index()][0] = true,
                Target::Translation(joint) => is_keyed[joint.index()][1] = true,
                _ => {}
            }
        }
        for (link, node) in self.links.iter().zip(&self.from.nodes) {
            let &Link::To(own, conversion) = link else { continue };
            let (Node { rest, is_joint, .. }, [is_turned, is_moved]) =
                (&self.to.nodes[own.index()], is_keyed[own.index()]);
            let rotation = conversion.turn(node.rest.rotation);
            if !is_turned
                && (*is_joint || is_whole)
                && ![rotation, -rotation].iter().any(|own| own.abs_diff_eq(rest.rotation, 1e-5))
            {
                clip.tracks.push(Track::rotation(own, Keys::linear([(0.0, rotation)])));
            }
            let translation = conversion.point(node.rest.translation);
            if !is_moved
                && translation.distance(rest.translation) > 1e-4 * rest.translation.length() + 1e-6
            {
                clip.tracks.push(Track::translation(own, Keys::linear([(0.0, translation)])));
            }
        }
    }

    /// The tracks that have a link, and all else that a clip holds.
    pub fn convert(
        &self,
        source: &Clip,
        unmatched: &mut BTreeSet<String>,
    ) -> Result<Clip, RigError> {
        let place = format_args!("clip {:?}", source.name);
        let unknown = || RigError::invalid(place, "it drives a joint or morph that does not exist");
        let mut clip = source.clone();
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
                        conversion.apply(&mut track);
                        track.target.joint_mut().into_iter().for_each(|joint| *joint = *own);
                        clip.tracks.push(track);
                    }
                    Link::Unmatched => _ = unmatched.insert(self.from.nodes[joint].name.clone()),
                    Link::Skipped => {}
                }
            }
        }
        clip.root = source.root.and_then(|root| match self.links.get(root.index())? {
            Link::To(own, _) => Some(*own),
            _ => None,
        });
        Ok(clip)
    }

    pub fn undriven(&self) -> Vec<String> {
        self.to.joints_but(self.links.iter().filter_map(Link::joint))
    }
}

pub(super) fn parent_space(nodes: &[Node], node: usize) -> Affine3A {
    ancestors(nodes, node).fold(Affine3A::IDENTITY, |below, i| nodes[i].rest.to_affine() * below)
}

/// Metres in one unit of a file that names none: the median of what its matched bones say.
fn unit(from: &RigBuilder, to: &RigBuilder, matches: &[Option<usize>]) -> Option<f32> {
    let ratios = from.nodes.iter().zip(matches).filter_map(|(node, &own)| {
        let own = parent_space(&to.nodes, own?).transform_vector3(to.nodes[own?].rest.translation);
        Some(own.length() / node.rest.translation.length()).filter(|ratio| ratio.is_normal())
    });
    let mut ratios = Vec::from_iter(ratios);
    ratios.sort_by(f32::total_cmp);
    ratios.get(ratios.len() / 2).copied()
}
