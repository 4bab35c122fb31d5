//! From blocks to frames.

use std::collections::BTreeSet;

use super::columns::{self, Change, ColumnReader};
use super::numbers::{self, Field};
use super::roster::Roster;
use super::shape::{self, Character};
use super::track::{MAX_PACE, Pace, RESTING};
use super::{Starts, appearance};
use crate::animation::Frame;
use crate::replay::bytes::{Cursor, Parsed};
use crate::replay::error::within;
use crate::replay::moment::Timeline;
use crate::replay::{Moment, limits};

/// Some frames, unpacked but not yet decoded. Decoding uses it up.
#[derive(Clone)]
pub(in crate::replay) struct Block {
    columns: ColumnReader,
    /// How many have been decoded.
    numbers: usize,
}

impl Block {
    /// Returns the moments of its frames too.
    pub fn unpack(packed: &[u8]) -> Parsed<(Self, Vec<Moment>)> {
        let mut packed = Cursor::new(packed);
        let frames = packed.count("frames", limits::FRAMES_PER_BLOCK)?;
        let mut columns = ColumnReader::unpack(packed.rest())?;
        let bytes = std::mem::take(&mut columns.plain[columns::MOMENTS]);
        let (mut bytes, mut timeline) = (Cursor::new(bytes.rest()), Timeline::default());
        let mut moments: Vec<Moment> = Vec::with_capacity(frames);
        for _ in 0..frames {
            let moment = timeline.parse(&mut bytes)?;
            moment.check(moments.last().map_or(f64::MIN, |last| last.time))?;
            moments.push(moment);
        }
        Ok((Self { columns, numbers: 0 }, moments))
    }

    /// The rigs that characters take up in the frames that are left, each once, in that order.
    pub fn rigs(&self) -> Vec<usize> {
        let mut shapes = Cursor::new(self.columns.plain[columns::SHAPES].rest());
        let rigs = std::iter::from_fn(|| shapes.bytes().ok().map(shape::rig)).flatten();
        let mut seen = BTreeSet::new();
        rigs.filter(|&rig| seen.insert(rig)).collect()
    }

    /// How many bytes it unpacked to.
    #[cfg_attr(not(feature = "live"), allow(dead_code))]
    pub fn bytes(&self) -> usize {
        self.columns.bytes
    }
}

/// Follows an [`Encoder`](super::Encoder) from its last restart. After an error it is of no more use.
#[derive(Default)]
pub(in crate::replay) struct Decoder {
    roster: Roster,
    starts: Starts,
    /// Both are of the frame that it has reached.
    numbers: usize,
    shape_bytes: usize,
}

impl Decoder {
    /// Moves on to the next frame of `block`.
    pub fn advance(&mut self, block: &mut Block) -> Parsed<()> {
        let columns = &mut block.columns;
        // Each new track takes a byte, so a small block cannot ask for much memory.
        let max_newcomers = columns.starts_left() / numbers::FIRST_LAYER;
        let edits = &mut columns.plain[columns::FRAMES];
        let pace = edits.count("paces", MAX_PACE as usize)?.max(1) as Pace;
        self.roster.edit(edits, max_newcomers)?;

        (self.numbers, self.shape_bytes) = (0, 0);
        for index in 0..self.roster.characters.len() {
            self.roster.look_ahead(index);
            let character = &mut self.roster.characters[index];
            let change = columns.change()?;
            if change == Change::ShapeAndAppearance {
                character.appearance = appearance::parse(&mut columns.plain[columns::FRAMES])?;
            }
            if change != Change::Nothing || character.shape.is_empty() {
                // Up to four layers can take over the tracks of one.
                let max = character.tracks.len() + 6 + columns.starts_left();
                let shape = columns.plain[columns::SHAPES].bytes()?;
                character.reshape(shape, max.min(limits::NUMBERS_PER_FRAME))?;
            }
            self.numbers += character.tracks.len();
            within("numbers in a frame", self.numbers as u64, limits::NUMBERS_PER_FRAME)?;
            // A shape outlives its block, so a stream could pile them up for ever.
            self.shape_bytes += character.shape.len();
            within("bytes of shapes in a frame", self.shape_bytes as u64, limits::BYTES)?;
            advance_tracks(character, pace, &mut self.starts, columns)?;
        }
        block.numbers += self.numbers;
        within("numbers in a block", block.numbers as u64, limits::NUMBERS_PER_BLOCK).map(drop)
    }

    /// About how much memory [`current`](Self::current) needs.
    pub fn frame_bytes(&self) -> usize {
        8 * self.numbers + 2 * self.shape_bytes
    }

    /// Fills `frame` with the frame that it has reached. Its rigs are declared ids.
    pub fn current(&self, frame: &mut Frame) {
        frame.reset_to(self.roster.characters.len());
        for (index, character) in self.roster.characters.iter().enumerate() {
            self.roster.look_ahead(index);
            let mut state = character.state;
            let extras = character.extras.as_deref().map(|shape| {
                let extras = frame.extras_mut(index);
                extras.clone_from(shape);
                extras
            });
            let mut tracks = character.tracks.iter();
            numbers::for_each(
                &mut state,
                extras,
                #[inline(always)]
                |field, number| {
                    let mut sample = tracks.next().expect("each number has a track").value;
                    if field == Field::Twist && !character.lossless {
                        sample = numbers::wrap_twist(sample);
                    }
                    *number = field.restore(sample, character.lossless);
                },
            );
            if !character.lossless {
                state.rotation = numbers::from_twist_and_swing(state.rotation);
            }
            frame.characters_mut()[index] = state;
            character.appearance.into_iter().for_each(|own| frame.set_appearance(index, own));
        }
    }
}

#[inline]
fn advance_tracks(
    character: &mut Character,
    pace: Pace,
    starts: &mut Starts,
    columns: &mut ColumnReader,
) -> Parsed<()> {
    for (place, track) in character.tracks.iter_mut().enumerate() {
        if track.is_resting() {
            let residual = columns.residual(track.field, RESTING)?;
            if residual != 0 {
                track.correct(track.predict(pace), residual, pace);
            }
        } else if track.started {
            let predicted = track.predict(pace);
            track.correct(predicted, columns.residual(track.field, predicted.context)?, pace);
        } else {
            let last = starts.last(place);
            *last = last.wrapping_add(columns.plain[columns::starts(track.field)].int()?);
            track.start(*last);
        }
    }
    Ok(())
}

#[test]
fn shapes_count_as_memory_and_cannot_pile_up_from_block_to_block() {
    use crate::animation::CharacterState;
    use crate::rig::{MeshId, RigId};

    let mut frame = Frame::from_iter([CharacterState::new(1, RigId::NONE)]);
    frame.extras_mut(0).hidden_meshes = vec![MeshId(0); 10_000];
    let (mut encoder, mut decoder) = (super::Encoder::default(), Decoder::default());
    let mut next_block = || {
        let mut packed = Vec::new();
        encoder.push(&frame, &Moment::default()).unwrap();
        encoder.close_block(&mut packed).unwrap();
        Block::unpack(&packed).unwrap().0
    };
    decoder.advance(&mut next_block()).unwrap();
    assert!(decoder.frame_bytes() >= 10_000 * size_of::<MeshId>());

    // As earlier blocks could have left it. Zeros that nobody reads take no memory.
    decoder.roster.characters[0].shape = vec![0; limits::BYTES + 1];
    let error = decoder.advance(&mut next_block()).unwrap_err();
    assert!(error.to_string().contains("bytes of shapes"), "{error}");
}
