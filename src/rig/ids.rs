//! Typed indices into one rig's lists.

macro_rules! index_type {
    ($(#[$doc:meta])* $name:ident($int:ty)) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub(crate) $int);

        impl $name {
            /// The id at a position in the rig's list. Too large a position gives an id that no
            /// rig has.
            pub const fn new(index: usize) -> Self {
                Self(if index > <$int>::MAX as usize { <$int>::MAX } else { index as $int })
            }

            /// The position in the rig's list.
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}

index_type!(
    /// A joint of a rig, and its matrix in the palette.
    JointId(u16)
);
index_type!(
    /// A clip of a rig, in file order.
    ClipId(u16)
);
index_type!(
    /// A mesh of a rig.
    MeshId(u16)
);
index_type!(
    /// A material of a rig.
    MaterialId(u16)
);
index_type!(
    /// A texture of a rig.
    TextureId(u16)
);
index_type!(
    /// A morph weight of a rig.
    MorphId(u16)
);
index_type!(
    /// A joint mask of a rig.
    MaskId(u8)
);
index_type!(
    /// A part of a rig: meshes that an [`Appearance`](crate::Appearance) shows or hides together.
    PartId(u8)
);
index_type!(
    /// A named colour of a rig.
    ColorId(u8)
);
index_type!(
    /// One of a rig's choices of textures.
    TextureSetId(u8)
);

/// The longest list that a 16-bit id can index, leaving the top values free as markers.
pub(crate) const MAX_IDS: usize = 65_000;
pub(crate) const MAX_MASKS: usize = 63;
