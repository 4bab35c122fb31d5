//! The pose that a skin was bound in. A file's default pose may be any frame of a clip, but nobody
//! models a character in mid-stride.

use glam::{Affine3A, Mat3A, Quat, Vec3};

use super::math::{least, squared_up, turn};
use super::skeleton::{Placed, Skeleton};
use crate::rig::geometry::invert;
use crate::rig::{Aabb, Transform};

/// Rotations that are closer than this many radians differ by an exporter's rounding.
const SAME: f32 = 0.002;
/// The share of its length by which a bone may differ between the two poses. Past that, its
/// matrix is from a skin in another space, or is wrong.
const STRETCH: f32 = 0.1;

impl Skeleton<'_> {
    /// Local transforms, or `None` without a skin. Joints that no skin has stay at rest.
    pub fn bind_pose(&self) -> Option<Vec<Transform>> {
        let rest = self.rest();
        let at_rest = self.place(&rest);
        let binds = Vec::from_iter((0..self.len()).map(|node| self.bind(node, &at_rest[node])));
        let anchor = |node| self.ancestors(node).find(|&above| binds[above].is_some());
        let first =
            (0..self.len()).find(|&node| self.is_weighted[node] && binds[node].is_some())?;
        let top = self.ancestors(first).filter(|&node| binds[node].is_some()).last();
        let to_model = self.bind_space(top.unwrap_or(first), &binds, &at_rest)?;

        let (mut locals, mut pose, mut differs) = (rest.clone(), Vec::<Placed>::new(), false);
        for (node, local) in locals.iter_mut().enumerate() {
            let (above, anchor_node) = (self.above(node, &pose), anchor(node));
            let bound = binds[node].and_then(|bind| {
                let space = match anchor_node {
                    Some(anchor) => pose[anchor].matrix * invert(&binds[anchor]?)?,
                    None => to_model,
                };
                with_scale(invert(&above.matrix)? * space * bind, local.scale)
            });
            // The hips, and feet that hang on the root, move freely.
            let is_free = anchor_node.is_none_or(|above| {
                !self.is_weighted[above] && self.ancestors(above).all(|up| !self.is_weighted[up])
            });
            let length = local.translation.length();
            let fits = |bound: &Transform| {
                is_free || (bound.translation.length() - length).abs() <= STRETCH * length + 1e-5
            };
            if let Some(bound) = bound.filter(fits) {
                differs |= anchor_node.is_some() && turn(bound.rotation, local.rotation) > SAME;
                *local = bound;
            }
            pose.push(above.child(local));
        }
        Some(if differs { locals } else { rest })
    }

    /// From a node's space to its skin's.
    fn bind(&self, node: usize, at_rest: &Placed) -> Option<Affine3A> {
        let own = &self.nodes[node];
        let inverse = own.inverse_bind.filter(|_| self.is_weighted[node]).or(own.listed_bind)?;
        // Exporters write the identity where they have nothing to say.
        let is_filler = inverse == Affine3A::IDENTITY && !at_rest.matrix.abs_diff_eq(inverse, 1e-4);
        invert(&inverse).filter(|_| !is_filler)
    }

    /// From the skin's space to model space, judged by the highest joint that is bound.
    fn bind_space(
        &self,
        top: usize,
        binds: &[Option<Affine3A>],
        at_rest: &[Placed],
    ) -> Option<Affine3A> {
        let bind = binds[top]?;
        let (scale, found, _) =
            (at_rest[top].matrix * invert(&bind)?).to_scale_rotation_translation();
        let found = Some(found.normalize()).filter(|found| found.is_finite())?;
        // Where that joint is posed too, the space is the model's, the armature's or a mesh's.
        let meshes = (0..self.len()).filter(|&node| self.nodes[node].has_mesh);
        let usual = [Quat::IDENTITY, self.above(top, at_rest).rotation];
        let usual = usual.into_iter().chain(meshes.map(|node| at_rest[node].rotation));
        let square = Some(squared_up(found)).filter(|&square| turn(square, found) < SAME);
        let rotation = square.or_else(|| least(usual, |&space| turn(space, found)))?;
        let mut space = Affine3A::from_scale_rotation_translation(scale, rotation, Vec3::ZERO);

        let joints = binds.iter().flatten().map(|bind| (space * *bind).translation.into());
        let bounds = Aabb::around(joints);
        if !(-0.05..0.15).contains(&(bounds.min.y / bounds.size().y)) {
            space.translation = at_rest[top].matrix.translation - (space * bind).translation;
        }
        Some(space)
    }
}

/// `matrix` as a transform, if it has that scale.
fn with_scale(matrix: Affine3A, scale: Vec3) -> Option<Transform> {
    let linear = matrix.matrix3 * Mat3A::from_diagonal(scale.recip());
    let is_rigid = (linear.transpose() * linear).abs_diff_eq(Mat3A::IDENTITY, 0.05);
    (is_rigid && linear.determinant() > 0.0).then(|| Transform {
        translation: matrix.translation.into(),
        rotation: Quat::from_mat3a(&linear).normalize(),
        scale,
    })
}
