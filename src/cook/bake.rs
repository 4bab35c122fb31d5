//! Turns clips' curves into the rows of a [`Table`].

use glam::Vec4;

use crate::rig::error::within;
use crate::rig::keys::aligned;
use crate::rig::table::{Slot, Table, Timeline};
use crate::rig::{Clip, Interpolation, Joint, Limits, Morph, RigError, Track};

/// How far a lerp between rows may stray from a curve: in a quaternion's length (so 0.0002 radians),
/// or as a fraction of a track's largest value.
const TOLERANCE: f32 = 1e-4;
/// Values closer than this fraction of their size differ by an exporter's rounding.
const ROUNDING: f32 = 1e-6;
/// The span between two keys is halved at most this often.
const MAX_HALVINGS: u32 = 10;
/// Unit quaternions with a dot product above this, 17° apart, lerp within the tolerance.
const NARROW_TURN: f32 = 0.989;

pub(super) fn bake(
    joints: &[Joint],
    morphs: &[Morph],
    clips: &[Clip],
    limits: &Limits,
) -> Result<Table, RigError> {
    let joint_channels = joints.iter().flat_map(|Joint { rest, .. }| {
        [rest.rotation.into(), rest.translation.extend(0.0), rest.scale.extend(0.0)]
    });
    let values: Vec<Vec4> =
        joint_channels.chain(morphs.iter().map(|morph| Vec4::X * morph.rest)).collect();
    let mut baker = Baker {
        channels: values.len(),
        bytes: 0,
        max_bytes: limits.baked_bytes.min(Slot::MOVES as usize),
        table: Table { values, joint_count: joints.len(), ..Table::default() },
    };
    for clip in clips.iter().chain([&Clip::new("rest pose", [])]) {
        baker.add(clip)?;
    }
    baker.table.index();
    Ok(baker.table)
}

struct Baker {
    table: Table,
    channels: usize,
    bytes: usize,
    max_bytes: usize,
}

/// A track that is not constant.
struct Moving<'a> {
    track: &'a Track,
    channel: usize,
    tolerance: f32,
}

/// A row to bake. A jump needs the values on both sides of one time.
#[derive(Clone, Copy)]
struct Row {
    time: f32,
    before_jump: bool,
}

impl Baker {
    fn add(&mut self, clip: &Clip) -> Result<(), RigError> {
        let mut slots: Vec<Slot> = (0..self.channels as u32).map(Slot).collect();
        let moving = self.fold_constants(clip, &mut slots);

        let bytes_before = self.bytes + size_of_val(&slots[..]);
        // Bounds pose every joint at every row, so a row is not free even where little moves.
        let row_bytes = (moving.len() + 1).max(self.table.joint_count / 4) * size_of::<Vec4>();
        let bytes_with = |rows: usize| bytes_before + rows * row_bytes;
        let fits = |rows: usize| {
            let place = format_args!("clip {:?}", clip.name);
            within(place, "baked_bytes", bytes_with(rows), self.max_bytes)
        };
        let rows = choose_rows(clip.duration, &moving, fits)?;
        self.bytes = bytes_with(rows.len());

        let values = &mut self.table.values;
        let first = values.len();
        for (column, Moving { channel, .. }) in moving.iter().enumerate() {
            slots[*channel] = Slot((first + column) as u32 | Slot::MOVES);
        }
        values.reserve(rows.len() * moving.len());
        for (number, row) in rows.iter().enumerate() {
            for Moving { track, .. } in &moving {
                let mut value =
                    if row.before_jump { track.just_before(row.time) } else { track.at(row.time) };
                if track.is_rotation() && number > 0 {
                    value = aligned(value, values[values.len() - moving.len()]);
                }
                values.push(value);
            }
        }
        self.table.timelines.push(Timeline {
            times: rows.iter().map(|row| row.time).collect(),
            first: first as u32,
            stride: moving.len() as u32,
            slots,
            ..Timeline::default()
        });
        Ok(())
    }

    /// Stores constant tracks once, and returns the others. Of two tracks for one channel, the later
    /// wins.
    fn fold_constants<'a>(&mut self, clip: &'a Clip, slots: &mut [Slot]) -> Vec<Moving<'a>> {
        let mut tracks = vec![None; self.channels];
        for track in &clip.tracks {
            tracks[self.table.channel(track.target)] = Some(track);
        }
        let mut moving = Vec::new();
        for (channel, track) in tracks.into_iter().enumerate() {
            let Some(track) = track else { continue };
            let (values, first) = (&track.keys.values, track.at(0.0));
            let cubic = track.keys.interpolation == Interpolation::Cubic;
            let is_tangent = |index: usize| cubic && index % 3 != 1;
            let size = values.iter().fold(0.0, |size, value| value.length().max(size));
            let same = |a: Vec4, b: Vec4| a.distance(b) <= ROUNDING * first.length();
            let holds = |(index, &value): (usize, &Vec4)| {
                same(value, if is_tangent(index) { Vec4::ZERO } else { first })
            };
            if !values.iter().enumerate().all(holds) {
                let tolerance = TOLERANCE * if track.is_rotation() { 1.0 } else { size };
                moving.push(Moving { track, channel, tolerance });
            } else if !same(first, self.table.values[channel]) {
                slots[channel] = Slot(self.table.values.len() as u32);
                self.table.values.push(first);
            }
        }
        moving
    }
}

/// A row at every key, two at a jump, and more wherever a lerp would stray.
fn choose_rows(
    duration: f32,
    moving: &[Moving],
    fits: impl Fn(usize) -> Result<(), RigError>,
) -> Result<Vec<Row>, RigError> {
    let mut keys = vec![0.0, duration];
    let mut previous: &[f32] = &[];
    for Moving { track, .. } in moving {
        // Tracks mostly share their times; skipping repeats keeps the sort short.
        if track.keys.times != previous {
            previous = &track.keys.times;
            keys.extend(previous.iter().filter(|&&time| time > 0.0 && time < duration));
        }
    }
    keys.sort_by(f32::total_cmp);
    keys.dedup();
    fits(keys.len())?;

    let mut rows = vec![Row { time: 0.0, before_jump: false }];
    for (&start, &end) in keys.iter().zip(&keys[1..]) {
        subdivide(moving, start, end, MAX_HALVINGS, &mut rows);
        if moving.iter().any(|Moving { track, .. }| track.just_before(end) != track.at(end)) {
            rows.push(Row { time: end, before_jump: true });
        }
        rows.push(Row { time: end, before_jump: false });
        fits(rows.len())?;
    }
    Ok(rows)
}

/// Adds the rows needed strictly between two times that have no key between them.
fn subdivide(moving: &[Moving], start: f32, end: f32, halvings: u32, rows: &mut Vec<Row>) {
    let middle = start.midpoint(end);
    let can_split = halvings > 0 && start < middle && middle < end;
    if can_split && moving.iter().any(|track| track.strays(start, end)) {
        subdivide(moving, start, middle, halvings - 1, rows);
        rows.push(Row { time: middle, before_jump: false });
        subdivide(moving, middle, end, halvings - 1, rows);
    }
}

impl Moving<'_> {
    /// Whether a lerp from `start` to `end` leaves the curve by more than the tolerance.
    fn strays(&self, start: f32, end: f32) -> bool {
        let Self { track, tolerance, .. } = self;
        let cubic = track.keys.interpolation == Interpolation::Cubic;
        if !cubic && !track.is_rotation() {
            return false;
        }
        let (from, to) = (track.at(start), track.just_before(end));
        if !cubic && from.dot(to).abs() > NARROW_TURN {
            return false;
        }
        // A cubic's error peaks in the middle; an arc's, or an S-curve's, near these two points.
        [0.211, 0.5, 0.789].into_iter().any(|t| {
            let exact = track.at(start + (end - start) * t);
            let error = if track.is_rotation() {
                let lerped = from.lerp(aligned(to, from), t).normalize();
                lerped.distance(aligned(exact, lerped))
            } else {
                from.lerp(to, t).distance(exact)
            };
            error > *tolerance
        })
    }
}
