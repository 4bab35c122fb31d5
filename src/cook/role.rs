//! The parts of a humanoid, and which joint plays each.

use std::ops::{Index, IndexMut};

use crate::rig::UnknownName;
use crate::rig::error::find;

/// A part of a humanoid. Of a pair, the constant is the left one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Role(usize);

/// A role and its joint, or that it has none. Of two for one role, the later holds.
pub(crate) type Given = (Role, Option<usize>);

macro_rules! roles {
    ($($centre:ident $name:literal)*; $($sided:ident $part:literal)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Number { $($centre,)* $($sided,)* }
        impl Role {
            $(pub const $centre: Self = Self(Number::$centre as usize);)*
            $(pub const $sided: Self = Self(Number::$sided as usize);)*
        }
        const PER_SIDE: usize = [$($part),*].len();
        const NAMES: &[&str] =
            &[$($name,)* $(concat!("left_", $part),)* $(concat!("right_", $part),)*];
    };
}

roles! {
    ROOT "root" HIPS "hips" SPINE "spine" CHEST "chest" NECK "neck" HEAD "head";
    SHOULDER "shoulder" UPPER_ARM "upper_arm" LOWER_ARM "lower_arm" HAND "hand"
    UPPER_LEG "upper_leg" LOWER_LEG "lower_leg" FOOT "foot" TOES "toes"
    THUMB "thumb" INDEX "index" MIDDLE "middle" RING "ring" LITTLE "little"
}

/// Left, then right.
pub(crate) const SIDES: [usize; 2] = [0, 1];

impl Role {
    pub const ARM: [Self; 3] = [Self::UPPER_ARM, Self::LOWER_ARM, Self::HAND];
    pub const LEG: [Self; 3] = [Self::UPPER_LEG, Self::LOWER_LEG, Self::FOOT];
    /// Each is the first joint of its finger.
    pub const FINGERS: [Self; 5] =
        [Self::THUMB, Self::INDEX, Self::MIDDLE, Self::RING, Self::LITTLE];

    pub fn all() -> impl Iterator<Item = Self> {
        (0..NAMES.len()).map(Self)
    }

    /// Those without which a skeleton is no humanoid.
    pub fn required() -> impl Iterator<Item = Self> {
        let limbs = Self::ARM[..2].iter().chain(&Self::LEG);
        [Self::HIPS].into_iter().chain(limbs.flat_map(|role| SIDES.map(|side| role.on(side))))
    }

    pub fn named(name: &str) -> Result<Self, UnknownName> {
        find("role", name, NAMES.iter().copied()).map(Self)
    }

    pub fn name(self) -> &'static str {
        NAMES[self.0]
    }

    pub fn on(self, side: usize) -> Self {
        Self(self.0 + side * PER_SIDE)
    }
}

/// For each role, its node.
#[derive(Clone, Default)]
pub(crate) struct Roles([Option<usize>; NAMES.len()]);

impl Roles {
    /// The left and the right one of a required role.
    pub fn pair(&self, role: Role) -> [usize; 2] {
        SIDES.map(|side| self.required(role.on(side)))
    }

    pub fn required(&self, role: Role) -> usize {
        self[role].expect("a humanoid has every required role")
    }

    /// The same roles in a list of their joints alone, and how to make that list from a whole one.
    pub fn compact<T: Copy>(&self) -> (Self, impl Fn(&[T]) -> Vec<T>) {
        let mut compact = self.clone();
        compact.0.iter_mut().flatten().enumerate().for_each(|(index, node)| *node = index);
        (compact, |all: &[T]| self.nodes().map(|node| all[node]).collect())
    }

    pub fn nodes(&self) -> impl Iterator<Item = usize> {
        self.0.iter().flatten().copied()
    }
}

impl Index<Role> for Roles {
    type Output = Option<usize>;

    fn index(&self, role: Role) -> &Option<usize> {
        &self.0[role.0]
    }
}

impl IndexMut<Role> for Roles {
    fn index_mut(&mut self, role: Role) -> &mut Option<usize> {
        &mut self.0[role.0]
    }
}
