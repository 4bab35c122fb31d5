//! Where two recordings differ.

mod fields;

use std::collections::{HashMap, HashSet};
use std::fmt::{self, Debug};

use super::declaration::declared_index;
use super::{Moment, Recording, ReplayError, RigDeclaration};
use crate::animation::Frame;
use crate::rig::remap::Remap;

/// How far apart two values may be and still count as the same.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Tolerance {
    /// Metres between positions.
    pub position: f64,
    /// Radians between rotations.
    pub rotation: f64,
    /// Seconds between times, of clips and of frames.
    pub time: f64,
    /// Between weights, as a share of the larger.
    pub weight: f64,
    /// Between components of tints and of named colours, as a share of the larger.
    pub tint: f64,
    /// Between components of scales and of palettes' axes, as a share of the larger.
    pub scale: f64,
}

impl Tolerance {
    /// None at all.
    pub const EXACT: Self =
        Self { position: 0.0, rotation: 0.0, time: 0.0, weight: 0.0, tint: 0.0, scale: 0.0 };

    /// What a compact recording keeps to: 1 mm, 0.1°, 1 ms and 1%.
    pub const COMPACT: Self = Self {
        position: 0.001,
        rotation: 0.1_f64.to_radians(),
        time: 0.001,
        weight: 0.01,
        tint: 0.01,
        scale: 0.01,
    };
}

/// What [`diff`] found.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Diff {
    /// The earliest difference; `None` if the recordings are the same.
    pub first: Option<Difference>,
    /// How many frames each recording has.
    pub frame_counts: [usize; 2],
    /// How many of the frames that both have differ.
    pub frames_differing: usize,
    /// How many characters differ in some frame.
    pub characters_differing: usize,
    /// Each field that differs, in the order they first did.
    pub fields: Vec<FieldSummary>,
}

/// One field that differs in one frame.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// The index of the frame.
    pub frame: usize,
    /// The character's id, unless the field is the frame's own.
    pub character: Option<u64>,
    /// Its key in the text form, such as `position` or `clips.time`; `present` for a character that
    /// only one recording has, and `frames` where one has ended.
    pub field: &'static str,
    /// Its value in each recording, for people to read.
    pub values: [String; 2],
}

/// All the differences in one field.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct FieldSummary {
    /// See [`Difference::field`].
    pub field: &'static str,
    /// How often it differs.
    pub count: usize,
    /// The largest difference, in the unit of its [`Tolerance`]; infinite if it has no measure.
    pub largest: f64,
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "frame {}", self.frame)?;
        if let Some(id) = self.character {
            write!(f, ", character {id}")?;
        }
        write!(f, ": {} is {} against {}", self.field, self.values[0], self.values[1])
    }
}

/// Compares two recordings frame by frame, without loading their rigs.
///
/// Characters match by id, in any order. Rigs match by hash or name, and their parts by name. Times
/// count from each recording's start. Ticks and metadata are not compared.
pub fn diff(
    a: &mut Recording,
    b: &mut Recording,
    tolerance: Tolerance,
) -> Result<Diff, ReplayError> {
    let frame_counts = [a.frame_count(), b.frame_count()];
    let mut tally = Tally {
        diff: Diff { frame_counts, ..Diff::default() },
        tolerance,
        frame: 0,
        character: None,
        last_differing: None,
        characters: HashSet::new(),
    };
    let (mut frames, mut rigs) = (<[Frame; 2]>::default(), RigPairs::default());
    let shared = frame_counts[0].min(frame_counts[1]);
    for index in 0..shared {
        a.read_declared(index, &mut frames[0])?;
        b.read_declared(index, &mut frames[1])?;
        tally.frame = index;
        tally.compare_frames(&mut frames, [a.rigs(), b.rigs()], &mut rigs);
        let moments: [Moment; 2] = [a.moment(index)?, b.moment(index)?];
        tally.character = None;
        tally.compare_moments(&moments, [a.start_time(), b.start_time()]);
    }
    let frames_differing = tally.diff.frames_differing;
    (tally.frame, tally.character) = (shared, None);
    tally.equal("frames", frame_counts);
    Ok(Diff { frames_differing, characters_differing: tally.characters.len(), ..tally.diff })
}

/// For pairs of declared rigs, how to renumber the second's parts as the first's.
type RigPairs = HashMap<[usize; 2], Option<Remap>>;

struct Tally {
    diff: Diff,
    tolerance: Tolerance,
    /// What is being compared.
    frame: usize,
    character: Option<u64>,
    last_differing: Option<usize>,
    characters: HashSet<u64>,
}

impl Tally {
    fn compare_frames(
        &mut self,
        [a, b]: &mut [Frame; 2],
        declared: [&[RigDeclaration]; 2],
        pairs: &mut RigPairs,
    ) {
        // Characters that share an id pair up in order.
        let mut order: [Vec<(u64, usize)>; 2] =
            [&*a, &*b].map(|frame| frame.characters().iter().map(|s| s.id).zip(0..).collect());
        order.iter_mut().for_each(|ids| ids.sort_unstable());
        let [mut ours, mut theirs] = order.map(|ids| ids.into_iter().peekable());
        while let Some(&(id, _)) = ours.peek().into_iter().chain(theirs.peek()).min() {
            self.character = Some(id);
            let found = [&mut ours, &mut theirs].map(|ids| ids.next_if(|&(own, _)| own == id));
            let [Some((_, i)), Some((_, j))] = found else {
                self.equal("present", found.map(|found| found.is_some()));
                continue;
            };
            let rigs = [(a.characters()[i].rig, declared[0]), (b.characters()[j].rig, declared[1])]
                .map(|(id, all)| declared_index(id).and_then(|at| Some((at, all.get(at)?))));
            match rigs {
                [Some((x, ours)), Some((y, theirs))] if is_same_rig(ours, theirs) => {
                    let new = || remap_to(ours, theirs);
                    pairs.entry([x, y]).or_insert_with(new).iter().for_each(|r| r.renumber(b, j));
                }
                [Some((_, a)), Some((_, b))] => self.equal("rig", [a.name(), b.name()]),
                _ => self.equal("rig", rigs.map(|rig| rig.is_some())),
            }
            self.compare_states([&a.characters()[i], &b.characters()[j]]);
            self.compare_appearances([a.appearance(i), b.appearance(j)]);
            self.compare_extras([a.extras(i), b.extras(j)]);
        }
    }

    fn equal<T: PartialEq + Debug>(&mut self, field: &'static str, values: [T; 2]) {
        if values[0] != values[1] {
            self.note(field, f64::INFINITY, values);
        }
    }

    #[cold]
    fn note<T: Debug>(&mut self, field: &'static str, distance: f64, values: [T; 2]) {
        let Self { frame, character, .. } = *self;
        self.diff.first.get_or_insert_with(|| Difference {
            frame,
            character,
            field,
            values: values.map(|value| format!("{value:?}")),
        });
        self.diff.frames_differing +=
            usize::from(self.last_differing.replace(frame) != Some(frame));
        self.characters.extend(character);
        match self.diff.fields.iter_mut().find(|summary| summary.field == field) {
            Some(summary) => {
                summary.count += 1;
                summary.largest = summary.largest.max(distance);
            }
            None => self.diff.fields.push(FieldSummary { field, count: 1, largest: distance }),
        }
    }
}

fn is_same_rig(a: &RigDeclaration, b: &RigDeclaration) -> bool {
    a.name == b.name || a.hash.is_some() && a.hash == b.hash
}

/// A rig whose file was never found has no names, and compares by indices.
fn remap_to(ours: &RigDeclaration, theirs: &RigDeclaration) -> Option<Remap> {
    let mut names = (*theirs.names).clone();
    let known = ours.names.lists().map(|list| !list.is_empty());
    let lists = names.lists_mut();
    lists.into_iter().zip(known).filter(|(_, known)| !known).for_each(|(list, _)| list.clear());
    Remap::new(&names, &ours.names)
}
