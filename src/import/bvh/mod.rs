//! The BVH importer: a skeleton and one clip, in the file's own units.

mod text;

use glam::{Quat, Vec3};

use self::text::Text;
use crate::import::Import;
use crate::import::format::as_utf8;
use crate::rig::error::within;
use crate::rig::ids::MAX_IDS;
use crate::rig::{Clip, JointId, Keys, RigError, Track, Transform};

const CHANNELS: [(&str, Channel); 6] = [
    ("Xposition", Channel::Position(0)),
    ("Yposition", Channel::Position(1)),
    ("Zposition", Channel::Position(2)),
    ("Xrotation", Channel::Rotation(0)),
    ("Yrotation", Channel::Rotation(1)),
    ("Zrotation", Channel::Rotation(2)),
];

/// What a column drives, and along or about which axis.
#[derive(Clone, Copy)]
enum Channel {
    Position(usize),
    Rotation(usize),
}

/// A joint's columns, and its keys so far.
struct Columns {
    joint: JointId,
    channels: Vec<Channel>,
    translations: Option<Vec<Vec3>>,
    rotations: Option<Vec<Quat>>,
}

pub(super) fn read(import: &mut Import, file: &[u8]) -> Result<(), RigError> {
    let file = as_utf8(file);
    let file = String::from_utf8_lossy(&file);
    let mut text = Text::new(&file);
    import.builder.hints.is_unitless = true;
    let columns = hierarchy(import, &mut text)?;
    let tracks = motion(import, &mut text, columns)?;
    import.builder.add_clip(Clip::new(&import.builder.name, tracks));
    Ok(())
}

fn hierarchy(import: &mut Import, text: &mut Text) -> Result<Vec<Columns>, RigError> {
    let builder = &mut import.builder;
    let limits = builder.options.limits.clone();
    let (mut columns, mut open) = (Vec::new(), Vec::<JointId>::new());
    text.expect("HIERARCHY")?;
    loop {
        let parent = open.last().copied();
        let joint = if text.accept(if parent.is_some() { "JOINT" } else { "ROOT" }) {
            builder.add_joint(text.name(), parent, Transform::IDENTITY)
        } else if let Some(parent) = parent.filter(|_| text.accept("End")) {
            _ = text.name();
            let name = format!("{}_end", builder.nodes[parent.index()].name);
            builder.add_node(name, Some(parent), Transform::IDENTITY)
        } else if parent.is_some() && text.accept("}") {
            open.pop();
            continue;
        } else if parent.is_some() {
            return Err(text.unexpected("`JOINT`, `End Site` or `}`"));
        } else if builder.nodes.is_empty() {
            return Err(text.unexpected("`ROOT`"));
        } else {
            return Ok(columns);
        };
        open.push(joint);
        within("", "joints", builder.nodes.len(), limits.joints.min(MAX_IDS))
            .and_then(|()| within("", "depth", open.len(), limits.depth))
            .map_err(|error| error.inside(text.place()))?;

        text.expect("{")?;
        text.expect("OFFSET")?;
        let offset = Vec3::new(text.number()?, text.number()?, text.number()?);
        builder.nodes[joint.index()].rest.translation = offset;
        if text.accept("CHANNELS") {
            let channels = channels(text)?;
            let has = |is: fn(&Channel) -> bool| channels.iter().any(is);
            let translations = has(|c| matches!(c, Channel::Position(_))).then(Vec::new);
            let rotations = has(|c| matches!(c, Channel::Rotation(_))).then(Vec::new);
            columns.push(Columns { joint, channels, translations, rotations });
        }
    }
}

fn channels(text: &mut Text) -> Result<Vec<Channel>, RigError> {
    let count = text.count("from 0 to 6 channels", CHANNELS.len())?;
    let channel = |_| match CHANNELS.iter().find(|(name, _)| text.accept(name)) {
        Some(&(_, channel)) => Ok(channel),
        None => Err(text.unexpected("a channel such as `Xposition` or `Zrotation`")),
    };
    (0..count).map(channel).collect()
}

fn motion(
    import: &mut Import,
    text: &mut Text,
    mut columns: Vec<Columns>,
) -> Result<Vec<Track>, RigError> {
    text.expect("MOTION")?;
    text.expect("Frames")?;
    text.accept(":");
    let promised = text.count("a number of frames", usize::MAX)?;
    let promise = text.clone();
    text.expect("Frame")?;
    text.expect("Time")?;
    text.accept(":");
    let mut ahead = text.clone();
    ahead.word();
    let frames = std::iter::from_fn(|| ahead.line()).count();
    let is_sound = |&step: &f64| {
        (step > 0.0 || step == 0.0 && frames < 2) && ((step * frames as f64) as f32).is_finite()
    };
    let step = text.value("a number of seconds above zero", is_sound)?;

    // Some exporters write the last frame's index. Any other count may mean a file that is cut short.
    if !matches!(frames.checked_sub(promised), Some(0 | 1)) {
        return Err(promise.error(format_args!(
            "it promises {promised} frames, but has {frames}; if the file is whole, write `Frames: {frames}`"
        )));
    }
    let kinds = |own: &Columns| {
        usize::from(own.translations.is_some()) + usize::from(own.rotations.is_some())
    };
    let keys = frames.saturating_mul(columns.iter().map(kinds).sum());
    import.budget.keys.spend(keys).map_err(|error| error.inside(promise.place()))?;

    columns.retain(|own| !own.channels.is_empty());
    let width: usize = columns.iter().map(|own| own.channels.len()).sum();
    while let Some(mut line) = text.line() {
        let count = line.count_words();
        if count != width {
            return Err(line.error(format_args!("it has {count} values for {width} channels")));
        }
        for own in &mut columns {
            own.read(&mut line, import.builder.nodes[own.joint.index()].rest.translation)?;
        }
    }

    let times = || (0..frames).map(|frame| (frame as f64 * step) as f32);
    let tracks = columns.into_iter().filter(|_| frames > 0).flat_map(|own| {
        let moves = own
            .translations
            .map(|keys| Track::translation(own.joint, Keys::linear(times().zip(keys))));
        let turns =
            own.rotations.map(|keys| Track::rotation(own.joint, Keys::linear(times().zip(keys))));
        moves.into_iter().chain(turns)
    });
    Ok(tracks.collect())
}

impl Columns {
    /// A position replaces the `offset` along its axis. Each rotation is about the axes that those
    /// before it have turned.
    fn read(&mut self, line: &mut Text, offset: Vec3) -> Result<(), RigError> {
        let (mut translation, mut rotation) = (offset, Quat::IDENTITY);
        for &channel in &self.channels {
            match (channel, line.number()?) {
                (Channel::Position(axis), value) => translation[axis] = value,
                (Channel::Rotation(axis), degrees) => {
                    rotation *= Quat::from_axis_angle(Vec3::AXES[axis], degrees.to_radians());
                }
            }
        }
        self.translations.iter_mut().for_each(|keys| keys.push(translation));
        self.rotations.iter_mut().for_each(|keys| keys.push(rotation));
        Ok(())
    }
}
