//! Stands in for an engine that computes 4×4 palettes of its own.

use rayon::prelude::*;
use throng::glam::{Affine3A, Mat4};
use throng::{Frame, Palettes, RenderError, RigId, Rigs, SkinnedInstance, SkinnedRenderer};

#[derive(Default)]
pub struct Host {
    palettes: Palettes,
    casts: Vec<Cast>,
}

/// The characters of one rig.
#[derive(Default)]
struct Cast {
    indices: Vec<usize>,
    matrices: Vec<Mat4>,
    instances: Vec<SkinnedInstance>,
}

impl Host {
    pub fn pose(&mut self, rigs: &Rigs, frame: &Frame) {
        const MATRICES_PER_TASK: usize = 8192;
        self.palettes.pose(rigs, frame);
        self.casts.resize_with(rigs.iter().count(), Cast::default);
        for ((id, rig), cast) in rigs.iter().zip(&mut self.casts) {
            let joints = rig.joints().len();
            cast.indices.clear();
            cast.instances.clear();
            for (index, state) in frame.characters().iter().enumerate() {
                if state.rig() == id && self.palettes.palette(index).is_some() {
                    let base = (cast.indices.len() * joints) as u32;
                    let instance = SkinnedInstance::new(state.transform().to_affine().into(), base);
                    cast.instances.push(instance.with_tint(state.tint()));
                    cast.indices.push(index);
                }
            }
            cast.matrices.resize(cast.indices.len() * joints, Mat4::IDENTITY);
            (cast.matrices.par_chunks_mut(joints).zip(&cast.indices))
                .with_min_len(MATRICES_PER_TASK.div_ceil(joints))
                .for_each(|(out, &index)| {
                    let palette = self.palettes.palette(index).unwrap_or_default();
                    for (out, &matrix) in out.iter_mut().zip(palette) {
                        *out = Affine3A::from(matrix).into();
                    }
                });
        }
    }

    /// Hands one rig's palettes to its renderer.
    pub fn stage(
        &self,
        rigs: &Rigs,
        id: RigId,
        renderer: &mut SkinnedRenderer,
    ) -> Result<(), RenderError> {
        let (_, cast) =
            rigs.iter().zip(&self.casts).find(|((rig, _), _)| *rig == id).expect("posed");
        // A crowd that stands still would otherwise upload nothing to measure.
        renderer.forget_upload();
        renderer.set_frame(&cast.matrices, &cast.instances)
    }
}
