//! Values that JSON has no one type for.

use std::fmt;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::de::{self, SeqAccess, Unexpected, Visitor, value::SeqAccessDeserializer};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::replay::error::within;
use crate::replay::limits;

/// An `f32`. Those that JSON lacks are the strings `NaN`, `Infinity` and `-Infinity`.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct Number(pub f32);

pub(super) fn numbers<const N: usize>(floats: impl Into<[f32; N]>) -> [Number; N] {
    floats.into().map(Number)
}

pub(super) fn floats<const N: usize>(numbers: [Number; N]) -> [f32; N] {
    numbers.map(|number| number.0)
}

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            f32::INFINITY => to.serialize_str("Infinity"),
            f32::NEG_INFINITY => to.serialize_str("-Infinity"),
            number if number.is_nan() => to.serialize_str("NaN"),
            number => to.serialize_f32(number),
        }
    }
}

struct NumberVisitor;

impl Visitor<'_> for NumberVisitor {
    type Value = Number;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number")
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Number, E> {
        match number as f32 {
            narrow if narrow.is_finite() => Ok(Number(narrow)),
            _ => Err(E::custom(format_args!("{number:e} is too large for a 32-bit float"))),
        }
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Number, E> {
        Ok(Number(number as f32))
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Number, E> {
        Ok(Number(number as f32))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Number, E> {
        match text {
            "NaN" => Ok(Number(f32::NAN)),
            "Infinity" => Ok(Number(f32::INFINITY)),
            "-Infinity" => Ok(Number(f32::NEG_INFINITY)),
            _ => Err(E::invalid_type(Unexpected::Str(text), &self)),
        }
    }
}

impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(NumberVisitor)
    }
}

/// An unsigned integer, which a language with one kind of number may write as `1.0` or `1e3`.
struct Whole<T>(T);

impl<'de, T: TryFrom<u64>> Deserialize<'de> for Whole<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let number = from.deserialize_any(WholeVisitor)?;
        let too_large = |_| de::Error::invalid_value(Unexpected::Unsigned(number), &WholeVisitor);
        number.try_into().map(Self).map_err(too_large)
    }
}

struct WholeVisitor;

impl Visitor<'_> for WholeVisitor {
    type Value = u64;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a whole number in range")
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<u64, E> {
        Ok(number)
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<u64, E> {
        /// From here on, a float may be another integer than the one that was written.
        const INEXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
        if (0.0..INEXACT).contains(&number) && number.fract() == 0.0 {
            return Ok(number as u64);
        }
        Err(E::invalid_value(Unexpected::Float(number), &self))
    }
}

pub(super) fn whole<'de, D: Deserializer<'de>, T: TryFrom<u64>>(from: D) -> Result<T, D::Error> {
    Whole::deserialize(from).map(|number| number.0)
}

pub(super) fn optional_whole<'de, D: Deserializer<'de>, T: TryFrom<u64>>(
    from: D,
) -> Result<Option<T>, D::Error> {
    Ok(Option::<Whole<T>>::deserialize(from)?.map(|number| number.0))
}

/// One number or three.
#[derive(Debug, Clone, Copy, Serialize)]
#[serde(untagged)]
pub(super) enum Scale {
    Uniform(Number),
    Axes([Number; 3]),
}

impl<'de> Deserialize<'de> for Scale {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        struct ScaleVisitor;
        impl<'de> Visitor<'de> for ScaleVisitor {
            type Value = Scale;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a number or three")
            }

            fn visit_f64<E: de::Error>(self, number: f64) -> Result<Scale, E> {
                NumberVisitor.visit_f64(number).map(Scale::Uniform)
            }

            fn visit_i64<E: de::Error>(self, number: i64) -> Result<Scale, E> {
                NumberVisitor.visit_i64(number).map(Scale::Uniform)
            }

            fn visit_u64<E: de::Error>(self, number: u64) -> Result<Scale, E> {
                NumberVisitor.visit_u64(number).map(Scale::Uniform)
            }

            fn visit_seq<A: SeqAccess<'de>>(self, axes: A) -> Result<Scale, A::Error> {
                Deserialize::deserialize(SeqAccessDeserializer::new(axes)).map(Scale::Axes)
            }
        }
        from.deserialize_any(ScaleVisitor)
    }
}

/// A rig or one of its parts.
#[derive(Debug, Clone, Serialize)]
#[serde(untagged)]
pub(super) enum Reference {
    Index(usize),
    Name(String),
}

impl<'de> Deserialize<'de> for Reference {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        struct ReferenceVisitor;
        impl Visitor<'_> for ReferenceVisitor {
            type Value = Reference;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("an index or a name")
            }

            fn visit_u64<E: de::Error>(self, index: u64) -> Result<Reference, E> {
                Ok(Reference::Index(index.try_into().unwrap_or(usize::MAX)))
            }

            fn visit_f64<E: de::Error>(self, index: f64) -> Result<Reference, E> {
                self.visit_u64(WholeVisitor.visit_f64::<E>(index)?)
            }

            fn visit_str<E: de::Error>(self, name: &str) -> Result<Reference, E> {
                Ok(Reference::Name(name.to_owned()))
            }
        }
        from.deserialize_any(ReferenceVisitor)
    }
}

/// Bytes, in base64.
#[derive(Debug, Clone, Default)]
pub(super) struct Base64(pub Vec<u8>);

impl Base64 {
    pub fn unless_empty(bytes: &[u8]) -> Option<Self> {
        (!bytes.is_empty()).then(|| Self(bytes.to_vec()))
    }
}

impl Serialize for Base64 {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(&BASE64_STANDARD.encode(&self.0))
    }
}

impl<'de> Deserialize<'de> for Base64 {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let bytes = BASE64_STANDARD.decode(String::deserialize(from)?);
        bytes.map(Self).map_err(|why| de::Error::custom(format_args!("data is not base64: {why}")))
    }
}

/// A list that may also be `null`, as Go and C# write an empty one. None may be longer than the
/// list of characters.
pub(super) fn list<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    from: D,
) -> Result<Vec<T>, D::Error> {
    struct ListVisitor<T>(Vec<T>);
    impl<'de, T: Deserialize<'de>> Visitor<'de> for ListVisitor<T> {
        type Value = Vec<T>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a list")
        }

        fn visit_unit<E: de::Error>(self) -> Result<Vec<T>, E> {
            Ok(self.0)
        }

        fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Vec<T>, A::Error> {
            while let Some(item) = items.next_element()? {
                within("entries", self.0.len() as u64 + 1, limits::CHARACTERS_PER_FRAME)
                    .map_err(de::Error::custom)?;
                self.0.push(item);
            }
            Ok(self.0)
        }
    }
    from.deserialize_any(ListVisitor(Vec::new()))
}
