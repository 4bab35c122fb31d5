//! Poses eight characters of one rig at once, one to a SIMD lane.
//!
//! With characters in the lanes, the hierarchy needs no shuffles and no lane waits for a parent.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod batch;
mod chain;
mod kernel;
mod lanes;
mod math;
mod outflow;

use glam::Vec4;

pub(super) use batch::LaneGroup;
pub(super) use chain::pose_joint;
pub(super) use outflow::Outflow;

use crate::rig::Rig;

/// Four floats: the unit in which palettes are stored.
pub(crate) type Row = [f32; 4];

pub(super) const LANES: usize = 8;

/// Writes each lane's palette at the start of its eighth of `out`, and meanwhile moves `earlier` on.
pub(super) fn pose(rig: &Rig, batch: &LaneGroup, out: &mut [Vec4], earlier: &mut Outflow) {
    #[cfg(target_arch = "x86_64")]
    if avx2::try_pose(rig, batch, out, earlier) {
        return;
    }
    kernel::pose::<lanes::Portable>(rig, batch, out, earlier);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::animation::palettes::rows_per_pose;
    use crate::{ClipId, Layer, RigBuilder};

    /// The other tests hold whichever path this CPU takes to the reference.
    #[test]
    fn the_portable_path_agrees_with_the_chosen_one() {
        let mut builder = RigBuilder::mannequin();
        let upper = builder.add_mask("upper", [(builder.joint("spine").unwrap(), 0.8)]);
        let rig = builder.build().unwrap();
        let characters: [_; LANES] = std::array::from_fn(|lane| {
            let layer = |clip| Layer::new(ClipId::new(clip), lane as f32 * 0.09).with_weight(0.6);
            let layers =
                [layer(1), layer(2), layer(3).with_mask(upper), layer(0).with_additive(true)];
            layers[..lane % 5].to_vec()
        });
        let mut batch = LaneGroup::default();
        batch.sample(&rig, characters.iter().map(Vec::as_slice));
        let mut chosen = vec![Vec4::NAN; LANES * rows_per_pose(&rig)];
        let mut portable = chosen.clone();
        pose(&rig, &batch, &mut chosen, &mut Outflow::new(&[], &mut []));
        kernel::pose::<lanes::Portable>(
            &rig,
            &batch,
            &mut portable,
            &mut Outflow::new(&[], &mut []),
        );
        assert!(chosen.iter().zip(&portable).all(|(a, b)| a.abs_diff_eq(*b, 1e-5)));
    }
}
