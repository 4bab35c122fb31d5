//! Characters' extras, as rows for the pose buffer.

use crate::animation::bounds::character_bounds;
use crate::animation::palettes::{Row, rows_per_pose, write_pose};
use crate::animation::{Frame, Pose};
use crate::renderer::instance::push_extras;
use crate::rig::Rigs;

/// The extras are followed by a box and a pose.
const POSED_BY_CPU: u32 = 128;

#[derive(Default)]
pub(super) struct ExtraRows {
    pub rows: Vec<Row>,
    /// For the frame added last: each valid character with extras, and its instance's flags.
    pub owners: Vec<(u32, u32)>,
    pose: Pose,
}

impl ExtraRows {
    /// Rows that [`add`](Self::add) would append, at most.
    pub fn needed(rigs: &Rigs, frame: &Frame) -> usize {
        let rows = frame.all_extras().filter_map(|(index, extras)| {
            let rig = rigs.get(frame.characters()[index].rig)?;
            let pose = if extras.changes_pose() { 2 + rows_per_pose(rig) } else { 0 };
            Some(1 + crate::renderer::instance::hidden_rows(rig.meshes().len()) + pose)
        });
        rows.sum()
    }

    /// The few characters whose pose the game changes are posed here, on the CPU, which also gives
    /// them exact bounds.
    pub fn add(&mut self, rigs: &Rigs, frame: &Frame) {
        self.owners.clear();
        for (index, extras) in frame.all_extras() {
            let Some(rig) = frame.valid_rig(index, rigs) else { continue };
            let mut flags = push_extras(extras, rig.meshes().len(), 0, &mut self.rows);
            if extras.changes_pose() {
                let bounds =
                    character_bounds(rig, &frame.characters()[index], Some(extras), &mut self.pose);
                self.rows.extend(
                    [bounds.center(), bounds.size() / 2.0].map(|v| v.extend(0.0).to_array()),
                );
                let start = self.rows.len();
                self.rows.resize(start + rows_per_pose(rig), [0.0; 4]);
                write_pose(&self.pose, &mut self.rows[start..]);
                flags |= POSED_BY_CPU;
            }
            self.owners.push((index as u32, flags));
        }
    }
}
