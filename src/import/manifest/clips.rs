//! A manifest's `[[clips]]` entries, and what it says for retargeting them.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{at, read_named, rename_joints};
use crate::cook::{Retarget, RigBuilder};
use crate::import::files::Files;
use crate::import::{Import, Wanted};
use crate::rig::error::find;
use crate::rig::{Clip, JointId, RigError, UnknownName};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ClipEntry {
    file: Option<String>,
    clip: Option<String>,
    name: Option<String>,
    #[serde(default)]
    rename_joints: BTreeMap<String, String>,
    #[serde(default)]
    retarget: bool,
    #[serde(default)]
    roles: BTreeMap<String, String>,
    #[serde(default)]
    joint_map: BTreeMap<String, String>,
    reference_pose: Option<ReferenceEntry>,
    root_motion: Option<String>,
    #[serde(default)]
    events: Vec<Event>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Event {
    name: String,
    time: f32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table such as { clip = \"T-Pose\", time = 0 }")]
pub(super) struct ReferenceEntry {
    file: Option<String>,
    clip: Option<String>,
    #[serde(default)]
    time: f32,
}

impl ClipEntry {
    /// Refuses a key that would do nothing.
    fn check(&self) -> Result<(), RigError> {
        let (file, retarget) =
            ((self.file.is_some(), "a `file`"), (self.retarget, "`retarget = true`"));
        let keys = [
            ("rename_joints", !self.rename_joints.is_empty(), file),
            ("retarget", self.retarget, file),
            ("roles", !self.roles.is_empty(), retarget),
            ("joint_map", !self.joint_map.is_empty(), retarget),
            ("reference_pose", self.reference_pose.is_some(), retarget),
        ];
        match keys.into_iter().find(|&(_, is_given, (is_met, _))| is_given && !is_met) {
            Some((key, _, (_, need))) => {
                Err(RigError::invalid("", format_args!("`{key}` needs {need}")))
            }
            None => Ok(()),
        }
    }
}

pub(super) fn add(import: &mut Import, entry: &ClipEntry) -> Result<(), RigError> {
    entry.check()?;
    let root = entry.root_motion.as_ref().map(|joint| import.builder.joint(joint));
    let root = root.transpose().map_err(at("root_motion"))?;
    let indices = match (&entry.file, &entry.clip) {
        (Some(file), _) => add_from_file(import, file, entry, root)?,
        (None, Some(clip)) => {
            vec![find("clip", clip, import.builder.clips.iter().map(Clip::name)).map_err(at(""))?]
        }
        (None, None) => return Err(RigError::invalid("", "it needs a `file`, a `clip` or both")),
    };
    let builder = &mut import.builder;
    if indices.len() > 1 && (entry.name.is_some() || !entry.events.is_empty()) {
        let names: Vec<_> = indices.iter().map(|&index| builder.clips[index].name()).collect();
        return Err(RigError::invalid("", format_args!("choose one of {names:?} with `clip`")));
    }
    for index in indices {
        let clip = &mut builder.clips[index];
        entry.name.as_ref().map(|name| clip.rename(name));
        root.map(|root| clip.extract_root_motion(root));
        entry.events.iter().for_each(|event| _ = clip.add_event(&event.name, event.time));
        let name = builder.clips[index].name();
        if builder.clips.iter().filter(|clip| clip.name == name).count() > 1 {
            let cause = format_args!("the rig has a clip named {name:?} already; give a `name`");
            return Err(RigError::invalid("", cause));
        }
    }
    Ok(())
}

fn add_from_file(
    import: &mut Import,
    file: &str,
    entry: &ClipEntry,
    root_motion: Option<JointId>,
) -> Result<Vec<usize>, RigError> {
    let options = &import.builder.options;
    let mut source = read_named(import.files, import.name, file, options, Wanted::Clips)?;
    rename_joints(&mut source, &entry.rename_joints)?;
    set_roles(&mut source, &entry.roles)?;
    if let Some(reference) = &entry.reference_pose {
        set_reference_pose(import.files, import.name, &mut source, reference)?;
    }
    match &entry.clip {
        Some(wanted) => _ = source.clip_mut(wanted).map_err(at("clip"))?,
        // Exporters add an empty take beside the real one.
        None => source.clips.retain(|clip| !clip.tracks.is_empty()),
    }
    // The other clips stay, since they show how the skeleton stands.
    let is_wanted = |name: &str| entry.clip.as_ref().is_none_or(|wanted| name == wanted);
    let count = source.clips.iter().filter(|clip| is_wanted(&clip.name)).count();
    if count == 0 {
        return Err(RigError::invalid(format_args!("file {file:?}"), "it has no clips"));
    }
    let new_name = entry.name.as_deref().filter(|_| count == 1);
    let rename = |name: &str| is_wanted(name).then(|| new_name.unwrap_or(name).to_owned());

    let builder = &mut import.builder;
    let report = if entry.retarget {
        let pair =
            |(theirs, own): (&String, &String)| Ok((bone(&source, theirs)?, bone(builder, own)?));
        let joint_map = entry.joint_map.iter().map(pair).collect::<Result<_, _>>();
        let options = Retarget { joint_map: joint_map.map_err(at("joint_map"))?, root_motion };
        builder.retarget_clips_from(&source, &options, rename)?
    } else {
        builder.add_clips_from(&source, rename)?
    };
    let indices = Vec::from_iter(report.clips.iter().map(|clip| clip.index()));
    let tracks = indices.iter().flat_map(|&index| &builder.clips[index].tracks);
    import.budget.keys.spend(tracks.map(|track| track.keys.values.len()).sum())?;
    Ok(indices)
}

/// An empty name says that no joint has the role.
pub(super) fn set_roles(
    builder: &mut RigBuilder,
    roles: &BTreeMap<String, String>,
) -> Result<(), RigError> {
    let mut set = |(role, name): (&String, &String)| {
        let joint = (!name.is_empty()).then(|| bone(builder, name)).transpose()?;
        builder.set_role(role, joint)
    };
    roles.iter().try_for_each(&mut set).map_err(at("roles"))
}

pub(super) fn set_reference_pose(
    files: &Files,
    manifest: &str,
    builder: &mut RigBuilder,
    entry: &ReferenceEntry,
) -> Result<(), RigError> {
    let mut set = || {
        let Some(file) = &entry.file else {
            let name = chosen(builder, entry.clip.as_deref())?;
            return builder.set_reference_pose(&name, entry.time).map_err(at(""));
        };
        let other = read_named(files, manifest, file, &builder.options, Wanted::Clips)?;
        let wanted = chosen(&other, entry.clip.as_deref())?;
        // It is one of the builder's clips only for as long as it takes to name it.
        let own = (std::mem::take(&mut builder.clips), builder.warnings.clone());
        builder.add_clips_from(&other, |name| (name == wanted).then(|| wanted.clone()))?;
        builder.set_reference_pose(&wanted, entry.time).map_err(at(""))?;
        (builder.clips, builder.warnings) = own;
        Ok(())
    };
    set().map_err(|error| error.inside("reference_pose"))
}

/// The name of the `wanted` clip, or of the only one that has keys.
fn chosen(builder: &RigBuilder, wanted: Option<&str>) -> Result<String, RigError> {
    let names = builder.clips.iter().filter(|clip| !clip.tracks.is_empty()).map(Clip::name);
    match (wanted, &Vec::from_iter(names.clone())[..]) {
        (Some(name), _) => find("clip", name, names).map(|_| name.to_owned()).map_err(at("")),
        (None, [only]) => Ok((*only).to_owned()),
        (None, []) => Err(RigError::invalid("", "there is no clip to take it from")),
        (None, all) => {
            Err(RigError::invalid("", format_args!("choose one of {all:?} with `clip`")))
        }
    }
}

/// A mesh's node often has the same name as a joint, which then comes first.
fn bone(builder: &RigBuilder, name: &str) -> Result<JointId, UnknownName> {
    let joint = builder.nodes.iter().position(|node| node.is_joint && node.name == name);
    joint.map_or_else(|| builder.joint(name), |joint| Ok(JointId::new(joint)))
}
