//! The characters whose pose the CPU uploads, with exact bounds: those with a whole palette, or with
//! too many overrides for the GPU.

use super::pack::{BOX_ROWS, Chunk, Packer};
use crate::animation::bounds::character_bounds;
use crate::animation::palettes::write_pose;
use crate::animation::view::Frustum;
use crate::animation::{CharacterState, Frame};
use crate::parallel;
use crate::rig::{Rig, Rigs};

#[derive(Default)]
pub(super) struct CpuPoses {
    /// Taken by the latest frame.
    pub rows: usize,
    /// Those of its characters in sight that got none.
    pub refused: usize,
    /// Each claim's size on screen, its chunk and its place there. Kept for its memory.
    ranking: Vec<(f32, usize, usize)>,
}

impl CpuPoses {
    /// Poses those that `packer` found, as far as `max_rows` allows, after their chunks' other rows.
    pub fn pose(
        &mut self,
        packer: &mut Packer,
        rigs: &Rigs,
        frames: &[&Frame],
        frustums: &[Frustum],
        max_rows: usize,
    ) {
        let chunks = packer.chunks_mut();
        let claims = chunks.iter().flat_map(|chunk| &chunk.cpu_poses);
        (self.rows, self.refused) = (claims.map(|claim| claim.rows).sum(), 0);
        // The rest is left for the GPU's poses, which may be nearer.
        let max_rows = max_rows / 4 * 3;
        if self.rows > max_rows {
            self.ration(chunks, rigs, frames[0], frustums, max_rows);
        }
        if self.rows > 0 {
            let per_frame = chunks.len() / frames.len();
            parallel::for_each_chunk(chunks, 1, |number, chunk| {
                pose_chunk(&mut chunk[0], rigs, frames[number / per_frame]);
            });
        }
    }

    /// Gives room to the largest on screen. A frame-old pose is judged by the present character.
    fn ration(
        &mut self,
        chunks: &mut [Chunk],
        rigs: &Rigs,
        present: &Frame,
        frustums: &[Frustum],
        max_rows: usize,
    ) {
        self.ranking.clear();
        for (number, chunk) in chunks.iter().enumerate() {
            self.ranking.extend(chunk.cpu_poses.iter().enumerate().map(|(at, claim)| {
                let state = &present.characters()[claim.index];
                (size_on_screen(&rigs[state.rig], state, frustums), number, at)
            }));
        }
        self.ranking.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then((a.1, a.2).cmp(&(b.1, b.2))));
        self.rows = 0;
        for &(size, number, at) in &self.ranking {
            let claim = &mut chunks[number].cpu_poses[at];
            claim.has_room = self.rows + claim.rows <= max_rows;
            if claim.has_room {
                self.rows += claim.rows;
            } else if size > 0.0 {
                self.refused += 1;
            }
        }
    }
}

/// Roughly, since it is not posed yet.
fn size_on_screen(rig: &Rig, state: &CharacterState, frustums: &[Frustum]) -> f32 {
    let (rest, world) = (rig.bounds.clips[rig.table.rest().index()], state.transform().to_affine());
    let reach = rest.padded(rig.bounds.reach[0]);
    let seeing = frustums.iter().filter(|frustum| {
        frustum.mask & u32::from(state.views) != 0 && frustum.may_see(&reach, &world)
    });
    let pixels = seeing.map(|frustum| frustum.magnification(&rest, &world)).fold(0.0, f32::max);
    pixels * rest.size().length() * state.scale.abs().max_element()
}

fn pose_chunk(chunk: &mut Chunk, rigs: &Rigs, frame: &Frame) {
    for claim in chunk.cpu_poses.iter().filter(|claim| claim.has_room) {
        let (state, extras) = (&frame.characters()[claim.index], frame.extras(claim.index));
        let bounds = character_bounds(&rigs[state.rig], state, extras, &mut chunk.scratch);
        let start = chunk.rows.len();
        chunk.rows.extend([bounds.center(), bounds.size() / 2.0].map(|v| v.extend(0.0).to_array()));
        chunk.rows.resize(start + claim.rows, [0.0; 4]);
        write_pose(&chunk.scratch, &mut chunk.rows[start + BOX_ROWS..]);
        chunk.extensions[claim.word] = start as u32;
    }
}
