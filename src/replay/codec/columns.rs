//! The columns of a block. Like goes with like, so that each compresses by its own statistics.

use super::numbers::{FIELDS, Field};
use super::track::CONTEXTS;
use crate::replay::bytes::{self, Cursor, Parsed, Put};
use crate::replay::limits;

/// Plain columns, by index.
pub(super) const MOMENTS: usize = 0;
pub(super) const FRAMES: usize = 1;
pub(super) const SHAPES: usize = 2;
const PLAIN: usize = 3 + 2 * FIELDS;

/// The plain column of a field's first samples.
pub(super) fn starts(field: Field) -> usize {
    3 + field as usize
}

/// The plain column of a field's residuals beyond one step.
fn large(field: Field) -> usize {
    3 + FIELDS + field as usize
}

/// Sparse columns hold mostly zeros, as `3 * zeros + mark` for each run and what ends it.
const SPARSE: usize = 1 + FIELDS * CONTEXTS;
const CHANGES: usize = 0;
const PLUS_ONE: u64 = 0;
const MINUS_ONE: u64 = 1;
const LARGE: u64 = 2;

fn residuals(field: Field, context: usize) -> usize {
    1 + field as usize * CONTEXTS + context
}

/// What a character takes anew in a frame.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Change {
    Nothing,
    Shape,
    ShapeAndAppearance,
}

pub(super) struct ColumnWriter {
    pub plain: [Vec<u8>; PLAIN],
    sparse: [Vec<u8>; SPARSE],
    zeros: [u64; SPARSE],
}

impl Default for ColumnWriter {
    fn default() -> Self {
        Self { plain: [const { Vec::new() }; _], sparse: [const { Vec::new() }; _], zeros: [0; _] }
    }
}

impl ColumnWriter {
    #[inline]
    pub fn put_change(&mut self, change: Change) {
        match change {
            Change::Nothing => self.zeros[CHANGES] += 1,
            Change::Shape => self.mark(CHANGES, PLUS_ONE),
            Change::ShapeAndAppearance => self.mark(CHANGES, MINUS_ONE),
        }
    }

    #[inline]
    pub fn put_residual(&mut self, field: Field, context: usize, residual: i64) {
        let column = residuals(field, context);
        match residual {
            0 => self.zeros[column] += 1,
            1 => self.mark(column, PLUS_ONE),
            -1 => self.mark(column, MINUS_ONE),
            _ => {
                self.mark(column, LARGE);
                self.plain[large(field)].put_int(residual);
            }
        }
    }

    #[inline]
    fn mark(&mut self, column: usize, mark: u64) {
        self.sparse[column].put_uint(3 * std::mem::take(&mut self.zeros[column]) + mark);
    }

    pub fn bytes(&self) -> usize {
        self.plain.iter().chain(&self.sparse).map(Vec::len).sum()
    }

    /// Appends the columns' lengths and contents, packed, and empties them.
    pub fn drain_into(&mut self, out: &mut Vec<u8>) -> Parsed<()> {
        let columns = self.plain.iter().chain(&self.sparse).map(Vec::as_slice);
        let mut lengths = Vec::new();
        columns.clone().for_each(|column| lengths.put_len(column.len()));
        bytes::pack([lengths.as_slice()].into_iter().chain(columns), out)?;
        self.plain.iter_mut().chain(&mut self.sparse).for_each(Vec::clear);
        self.zeros.fill(0);
        Ok(())
    }
}

#[derive(Clone)]
pub(super) struct ColumnReader {
    pub plain: [Cursor<Vec<u8>>; PLAIN],
    sparse: [Cursor<Vec<u8>>; SPARSE],
    /// What is left of each sparse column's current `3 * zeros + mark`.
    runs: [u64; SPARSE],
    /// Of all the columns together.
    pub bytes: usize,
}

impl ColumnReader {
    pub fn unpack(packed: &[u8]) -> Parsed<Self> {
        let mut bytes = Cursor::new(bytes::unpack(packed, limits::BYTES)?);
        let mut lengths = [0; PLAIN + SPARSE];
        for (column, length) in lengths.iter_mut().enumerate() {
            let max =
                if column == MOMENTS { limits::MOMENT_BYTES_PER_BLOCK } else { limits::BYTES };
            *length = bytes.count("bytes", max)?;
        }
        let mut reader = Self {
            plain: std::array::from_fn(|_| Cursor::default()),
            sparse: std::array::from_fn(|_| Cursor::default()),
            runs: [0; _],
            bytes: bytes.rest().len(),
        };
        for (column, length) in reader.plain.iter_mut().chain(&mut reader.sparse).zip(lengths) {
            *column = Cursor::new(bytes.take(length)?.to_vec());
        }
        (0..SPARSE).try_for_each(|column| reader.next_run(column))?;
        Ok(reader)
    }

    /// No fewer than the tracks that the block can still start.
    pub fn starts_left(&self) -> usize {
        self.plain[starts(Field::Ground)..][..FIELDS].iter().map(|c| c.rest().len()).sum()
    }

    #[inline]
    pub fn change(&mut self) -> Parsed<Change> {
        Ok(match self.mark(CHANGES)? {
            None => Change::Nothing,
            Some(MINUS_ONE) => Change::ShapeAndAppearance,
            Some(_) => Change::Shape,
        })
    }

    #[inline(always)]
    pub fn residual(&mut self, field: Field, context: usize) -> Parsed<i64> {
        match self.mark(residuals(field, context))? {
            None => Ok(0),
            Some(PLUS_ONE) => Ok(1),
            Some(MINUS_ONE) => Ok(-1),
            Some(_) => self.plain[large(field)].int(),
        }
    }

    #[inline]
    fn mark(&mut self, column: usize) -> Parsed<Option<u64>> {
        let run = self.runs[column];
        if run >= 3 {
            self.runs[column] = run - 3;
            return Ok(None);
        }
        self.next_run(column)?;
        Ok(Some(run))
    }

    /// Past its end, a column is all zeros.
    fn next_run(&mut self, column: usize) -> Parsed<()> {
        let bytes = &mut self.sparse[column];
        self.runs[column] = if bytes.rest().is_empty() { u64::MAX } else { bytes.uint()? };
        Ok(())
    }
}
