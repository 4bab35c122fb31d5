//! One frame's poses: a character's own where that shows, else one that far characters share.

use foldhash::HashMap;

use super::resident::Resident;
use crate::animation::palettes::{Row, pose_into, rows_per_pose};
use crate::animation::{CharacterState, Frame, Layer};
use crate::rig::{ClipId, Rig, RigId};

/// How far a shared pose may stray from a character's own, in pixels, as for a `Crowd`.
const POSE_ERROR: f32 = 1.0;
/// Of that, how much may come of sharing fewer poses than were cooked.
const COARSENING_ERROR: f32 = 0.5;
/// Of own poses in a frame, which bounds their time. Past it, the smallest characters share.
const OWN_ROWS: usize = 1 << 17;
const OWN_ROWS_WHILE_PAUSED: usize = 1 << 20;

/// A character that is seen.
pub(super) struct PoseRequest {
    /// In the frame.
    pub index: u32,
    /// Among the residents.
    pub slot: u32,
    /// Its heaviest plain layer.
    pub clip: ClipId,
    pub time: f32,
    /// How far its other layers and its extras can take it from that.
    pub error: f32,
    /// To a unit of model space, where it is seen largest.
    pub pixels: f32,
}

#[derive(Default)]
pub(super) struct Poses {
    pub is_paused: bool,
    pub rows: Vec<Row>,
    /// For each request, the first row of its pose.
    pub places: Vec<u32>,
    /// Requests, as are the next two.
    own: Vec<u32>,
    sharing: Vec<u32>,
    indices: Vec<u32>,
    shared: HashMap<(ClipId, u32), u32>,
    shared_states: Frame,
}

impl Poses {
    /// Appends to `rows`.
    pub fn fill(&mut self, residents: &[Option<Resident>], frame: &Frame, all: &[PoseRequest]) {
        let rig = |slot: u32| &*residents[slot as usize].as_ref().expect("it is in use").rig;
        self.own.clear();
        self.sharing.clear();
        let mut own_rows = 0;
        for (at, request) in (0..).zip(all) {
            let rig = rig(request.slot);
            let error = request.error + rig.packed.sharing[request.clip.index()].error;
            if error * request.pixels < POSE_ERROR {
                self.sharing.push(at);
            } else {
                self.own.push(at);
                own_rows += rows_per_pose(rig);
            }
        }
        let budget = if self.is_paused { OWN_ROWS_WHILE_PAUSED } else { OWN_ROWS };
        if own_rows > budget {
            // A positive float's bits are in the order of its size.
            self.own.sort_unstable_by_key(|&at| !all[at as usize].pixels.to_bits());
            while let Some(at) = self.own.pop_if(|_| own_rows > budget) {
                own_rows -= rows_per_pose(rig(all[at as usize].slot));
                self.sharing.push(at);
            }
        }

        self.places.resize(all.len(), 0);
        let slot = |at: &u32| all[*at as usize].slot;
        self.own.sort_unstable_by_key(slot);
        self.sharing.sort_unstable_by_key(slot);
        for run in self.own.chunk_by(|a, b| slot(a) == slot(b)) {
            let rig = rig(slot(&run[0]));
            let firsts = (self.rows.len() as u32..).step_by(rows_per_pose(rig));
            run.iter().zip(firsts).for_each(|(&at, first)| self.places[at as usize] = first);
            self.indices.clear();
            self.indices.extend(run.iter().map(|&at| all[at as usize].index));
            append(&mut self.rows, rig, frame, &self.indices);
        }
        for run in self.sharing.chunk_by(|a, b| slot(a) == slot(b)) {
            let rig = rig(slot(&run[0]));
            self.shared.clear();
            self.shared_states.clear();
            for &at in run {
                let clip = all[at as usize].clip;
                let time = shared_time(rig, &all[at as usize]);
                let place = self.shared.entry((clip, time.to_bits())).or_insert_with(|| {
                    let layer = (clip != rig.table.rest()).then(|| Layer::new(clip, time));
                    let state = CharacterState::new(0, RigId::NONE).with_layers(layer);
                    (self.rows.len() + self.shared_states.push(state) * rows_per_pose(rig)) as u32
                });
                self.places[at as usize] = *place;
            }
            self.indices.clear();
            self.indices.extend(0..self.shared_states.len() as u32);
            append(&mut self.rows, rig, &self.shared_states, &self.indices);
        }
    }
}

fn append(rows: &mut Vec<Row>, rig: &Rig, frame: &Frame, indices: &[u32]) {
    let first = rows.len();
    rows.resize(first + indices.len() * rows_per_pose(rig), [0.0; 4]);
    pose_into(rig, frame, indices, &mut rows[first..]);
}

/// The nearest of its clip's cooked steps. A small character takes every second, fourth and so on,
/// so that a far crowd needs few poses.
fn shared_time(rig: &Rig, &PoseRequest { clip, time, error, pixels, .. }: &PoseRequest) -> f32 {
    /// Bounds the shared poses of a clip when the budget for own ones is spent.
    const MOST_STEPS: u32 = 256;
    let span = rig.table.timelines[clip.index()].moving_span();
    let sharing = rig.packed.sharing[clip.index()];
    if span <= 0.0 || sharing.steps == 0 {
        return 0.0;
    }
    let spare = COARSENING_ERROR.min(POSE_ERROR - error * pixels);
    let stride = match (spare / (sharing.error * pixels)) as u32 {
        0 if sharing.error * pixels >= POSE_ERROR => sharing.steps.div_ceil(MOST_STEPS),
        stride => 1 << stride.clamp(1, sharing.steps).ilog2(),
    };
    let step = span / sharing.steps as f32 * stride as f32;
    ((time.clamp(0.0, span) / step).round_ties_even() * step).min(span)
}
