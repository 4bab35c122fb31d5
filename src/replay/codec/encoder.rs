//! From frames to blocks.

use super::columns::{self, Change, ColumnWriter};
use super::numbers::{self, Field, ROTATION};
use super::roster::Roster;
use super::shape::{self, Character};
use super::track::{MAX_PACE, Pace, RESTING, USUAL_PACE};
use super::{FrameSize, Precision, Starts, appearance};
use crate::animation::{CharacterState, Extras, Frame};
use crate::replay::bytes::{Cursor, Parsed, Put};
use crate::replay::moment::Timeline;
use crate::replay::{Moment, limits};

/// Encodes frames, each from those before it. After an error it is of no more use.
#[derive(Default)]
pub(in crate::replay) struct Encoder {
    precision: Precision,
    roster: Roster,
    starts: Starts,
    last_time: Option<f64>,
    usual_interval: Option<f64>,
    block: OpenBlock,
    scratch: Scratch,
}

#[derive(Default)]
struct OpenBlock {
    columns: ColumnWriter,
    timeline: Timeline,
    frames: usize,
    numbers: usize,
    needs_version_2: bool,
}

#[derive(Default)]
struct Scratch {
    numbers: Vec<f32>,
    shape: Vec<u8>,
    extras: Extras,
}

impl Encoder {
    pub fn new(precision: Precision) -> Self {
        Self { precision, ..Self::default() }
    }

    /// Whether a frame is sure to fit without a [`restart`](Self::restart), after which any does.
    pub fn has_room_for(&self, size: FrameSize) -> bool {
        size.fits_after(self.block.columns.bytes())
    }

    /// Adds a frame that there is room for to the open block. Its rigs must be declared ids.
    pub fn push(&mut self, frame: &Frame, moment: &Moment) -> Parsed<()> {
        moment.check(self.last_time.unwrap_or(f64::MIN))?;
        let pace = self.pace_at(moment.time);
        let OpenBlock { columns, timeline, needs_version_2, .. } = &mut self.block;
        timeline.put(moment, &mut columns.plain[columns::MOMENTS]);

        let edits = &mut columns.plain[columns::FRAMES];
        edits.put_uint(pace as u64);
        let start = edits.len();
        self.roster.put_edits(frame.characters(), edits);
        self.roster.edit(&mut Cursor::new(&edits[start..]), usize::MAX)?;

        let mut numbers = 0;
        for (index, &state) in frame.characters().iter().enumerate() {
            self.roster.look_ahead(index);
            let (character, extras) = (&mut self.roster.characters[index], frame.extras(index));
            *needs_version_2 |= shape::needs_version_2(extras);
            self.scratch.take_apart(state, extras, self.precision);
            let appearance = frame.appearance(index);
            let change = if character.appearance != appearance {
                (character.appearance, *needs_version_2) = (appearance, true);
                appearance::put(appearance, &mut columns.plain[columns::FRAMES]);
                Change::ShapeAndAppearance
            } else if character.shape != self.scratch.shape {
                Change::Shape
            } else {
                Change::Nothing
            };
            self.scratch.put(character, change, pace, &mut self.starts, columns)?;
            numbers += character.tracks.len();
        }
        *needs_version_2 |= numbers > limits::NUMBERS_PER_FRAME_IN_VERSION_1;
        self.block.numbers += numbers;
        self.block.frames += 1;
        Ok(())
    }

    /// Whether one more frame might take the open block past a limit.
    pub fn is_full(&self) -> bool {
        const BYTES: usize = limits::MOMENT_BYTES_PER_BLOCK / 2;
        self.block.frames == limits::FRAMES_PER_BLOCK
            || self.block.numbers >= limits::NUMBERS_PER_BLOCK / 2
            || self.block.columns.bytes() >= BYTES
    }

    /// Whether a reader of format version 1 would fail on the open block.
    #[cfg(feature = "live")]
    pub fn needs_version_2(&self) -> bool {
        self.block.needs_version_2
    }

    /// Appends the open block to `out`, and opens one that continues it.
    pub fn close_block(&mut self, out: &mut Vec<u8>) -> Parsed<()> {
        let block = &mut self.block;
        out.put_len(block.frames);
        (block.timeline, block.frames, block.numbers, block.needs_version_2) = Default::default();
        block.columns.drain_into(out)
    }

    /// Forgets all frames so far, so that the next block decodes alone. Call it between blocks.
    pub fn restart(&mut self) {
        (self.roster, self.starts, self.last_time, self.usual_interval) = Default::default();
    }

    fn pace_at(&mut self, time: f64) -> Pace {
        let interval = self.last_time.replace(time).map_or(0.0, |last| time - last);
        if interval == 0.0 {
            return USUAL_PACE;
        }
        let ratio = interval / *self.usual_interval.get_or_insert(interval);
        ((ratio * USUAL_PACE as f64).round() as Pace).clamp(1, MAX_PACE)
    }
}

impl Scratch {
    /// Splits a character into its shape and its numbers.
    #[inline]
    fn take_apart(&mut self, mut state: CharacterState, extras: Option<&Extras>, wish: Precision) {
        let copy = extras.map(|extras| {
            self.extras.clone_from(extras);
            &mut self.extras
        });
        self.numbers.clear();
        numbers::for_each(&mut state, copy, |_, number| self.numbers.push(*number));
        let lossless = wish == Precision::Lossless || !numbers::fit_grids(&self.numbers);
        if !lossless {
            numbers::to_twist_and_swing(&mut self.numbers[ROTATION]);
        }
        self.shape.clear();
        shape::put(&state, extras, lossless, &mut self.shape);
    }

    /// Writes how the character that was taken apart differs from what was expected of it.
    #[inline]
    fn put(
        &self,
        character: &mut Character,
        change: Change,
        pace: Pace,
        starts: &mut Starts,
        columns: &mut ColumnWriter,
    ) -> Parsed<()> {
        columns.put_change(change);
        if change != Change::Nothing {
            columns.plain[columns::SHAPES].put_bytes(&self.shape);
            character.reshape(&self.shape, limits::NUMBERS_PER_FRAME)?;
        }
        for (place, (track, &number)) in character.tracks.iter_mut().zip(&self.numbers).enumerate()
        {
            let mut sample = track.field.quantise(number, character.lossless);
            if track.field == Field::Twist && !character.lossless {
                sample = track.value + numbers::wrap_twist(sample - track.value);
            }
            if track.is_resting() && sample == track.value {
                columns.put_residual(track.field, RESTING, 0);
            } else if track.started {
                let predicted = track.predict(pace);
                let residual = predicted.residual(sample);
                columns.put_residual(track.field, predicted.context, residual);
                track.correct(predicted, residual, pace);
            } else {
                let last = std::mem::replace(starts.last(place), sample);
                columns.plain[columns::starts(track.field)].put_int(sample.wrapping_sub(last));
                track.start(sample);
            }
        }
        Ok(())
    }
}
