//! Least squares for the moves of a mesh's vertices.

use glam::{Mat3A, Vec3A};

use super::poses::{invert, outer};

/// Holds back each vertex, as a share of its total stiffness.
const DAMPING: f32 = 0.08;
/// The same for the shared wishes, without which a vertex that is on no outline would fly off.
const SHARED_DAMPING: f32 = 0.005;
const ITERATIONS: usize = 10;

/// Normal equations: a block for each vertex, and a few wishes that involve them all.
pub(super) struct Wishes {
    stiffness: Vec<Mat3A>,
    forces: Vec<Vec3A>,
    /// Each a gradient for every vertex, and a weight.
    shared: Vec<(Vec<Vec3A>, f32)>,
}

impl Wishes {
    pub fn new(vertices: usize) -> Self {
        let (stiffness, forces) = (vec![Mat3A::ZERO; vertices], vec![Vec3A::ZERO; vertices]);
        Self { stiffness, forces, shared: Vec::new() }
    }

    /// Asks for a move of one vertex whose dot product with `gradient` is `change`.
    #[inline]
    pub fn add(&mut self, vertex: usize, gradient: Vec3A, change: f32, weight: f32) {
        self.stiffness[vertex] += outer(gradient * weight, gradient);
        self.forces[vertex] += gradient * (change * weight);
    }

    /// Asks for moves whose dot products with `gradients` add up to `change`.
    pub fn add_shared(&mut self, gradients: Vec<Vec3A>, change: f32, weight: f32) {
        add_scaled(&mut self.forces, &gradients, change * weight);
        self.shared.push((gradients, weight));
    }

    /// The best moves, by conjugate gradients with the blocks as preconditioner.
    pub fn solve(mut self) -> Vec<Vec3A> {
        for (vertex, block) in self.stiffness.iter_mut().enumerate() {
            let shared =
                self.shared.iter().map(|(all, weight)| all[vertex].length_squared() * weight);
            let damping =
                block.diagonal().element_sum() * DAMPING + shared.sum::<f32>() * SHARED_DAMPING;
            *block += Mat3A::IDENTITY * damping;
        }
        let inverses: Vec<Mat3A> =
            self.stiffness.iter().map(|&block| invert(block).unwrap_or(Mat3A::ZERO)).collect();
        let (mut moves, mut residual) = (vec![Vec3A::ZERO; inverses.len()], self.forces);
        let mut heading = times(&inverses, &residual);
        let mut remaining = dot(&heading, &residual);
        for _ in 0..ITERATIONS {
            let mut response = times(&self.stiffness, &heading);
            for (gradients, weight) in &self.shared {
                add_scaled(&mut response, gradients, dot(gradients, &heading) * weight);
            }
            let length = remaining / dot(&heading, &response);
            if !length.is_normal() {
                break;
            }
            add_scaled(&mut moves, &heading, length);
            add_scaled(&mut residual, &response, -length);
            let mut next = times(&inverses, &residual);
            let before = std::mem::replace(&mut remaining, dot(&next, &residual));
            add_scaled(&mut next, &heading, remaining / before);
            heading = next;
        }
        moves
    }
}

fn times(blocks: &[Mat3A], vectors: &[Vec3A]) -> Vec<Vec3A> {
    blocks.iter().zip(vectors).map(|(block, vector)| *block * *vector).collect()
}

fn dot(a: &[Vec3A], b: &[Vec3A]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum::<Vec3A>().element_sum()
}

fn add_scaled(sums: &mut [Vec3A], vectors: &[Vec3A], scale: f32) {
    sums.iter_mut().zip(vectors).for_each(|(sum, vector)| *sum += vector * scale);
}
