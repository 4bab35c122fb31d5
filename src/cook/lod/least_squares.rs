//! Damped linear least squares for the displacements of a mesh's vertices.

use glam::{Mat3A, Vec3A};

use super::poses::{invert, outer};

/// Levenberg-Marquardt damping, as a share of the trace of a vertex's block.
const DAMPING: f32 = 0.08;
/// The same for the dense rows, without which a vertex that is on no outline would fly off.
const DENSE_DAMPING: f32 = 0.005;
const ITERATIONS: usize = 10;

/// A 3×3 block for each vertex, and a few dense rows that involve them all.
pub(super) struct NormalEquations {
    blocks: Vec<Mat3A>,
    rhs: Vec<Vec3A>,
    /// Each a gradient for every vertex, and a weight.
    dense: Vec<(Vec<Vec3A>, f32)>,
}

impl NormalEquations {
    pub fn new(vertices: usize) -> Self {
        let (blocks, rhs) = (vec![Mat3A::ZERO; vertices], vec![Vec3A::ZERO; vertices]);
        Self { blocks, rhs, dense: Vec::new() }
    }

    /// Adds a row: one vertex's displacement, dotted with `gradient`, should be `residual`.
    #[inline]
    pub fn add(&mut self, vertex: usize, gradient: Vec3A, residual: f32, weight: f32) {
        self.blocks[vertex] += outer(gradient * weight, gradient);
        self.rhs[vertex] += gradient * (residual * weight);
    }

    /// Adds a row: the displacements, dotted with `gradients`, should add up to `residual`.
    pub fn add_dense(&mut self, gradients: Vec<Vec3A>, residual: f32, weight: f32) {
        add_scaled(&mut self.rhs, &gradients, residual * weight);
        self.dense.push((gradients, weight));
    }

    /// The best displacements, by conjugate gradients with the blocks as preconditioner.
    pub fn solve(mut self) -> Vec<Vec3A> {
        for (vertex, block) in self.blocks.iter_mut().enumerate() {
            let dense =
                self.dense.iter().map(|(all, weight)| all[vertex].length_squared() * weight);
            let damping =
                block.diagonal().element_sum() * DAMPING + dense.sum::<f32>() * DENSE_DAMPING;
            *block += Mat3A::IDENTITY * damping;
        }
        let inverses: Vec<Mat3A> =
            self.blocks.iter().map(|&block| invert(block).unwrap_or(Mat3A::ZERO)).collect();
        let (mut solution, mut remainder) = (vec![Vec3A::ZERO; inverses.len()], self.rhs);
        let mut direction = times(&inverses, &remainder);
        let mut remaining = dot(&direction, &remainder);
        for _ in 0..ITERATIONS {
            let mut product = times(&self.blocks, &direction);
            for (gradients, weight) in &self.dense {
                add_scaled(&mut product, gradients, dot(gradients, &direction) * weight);
            }
            let step = remaining / dot(&direction, &product);
            if !step.is_normal() {
                break;
            }
            add_scaled(&mut solution, &direction, step);
            add_scaled(&mut remainder, &product, -step);
            let mut next = times(&inverses, &remainder);
            let before = std::mem::replace(&mut remaining, dot(&next, &remainder));
            add_scaled(&mut next, &direction, remaining / before);
            direction = next;
        }
        solution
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
