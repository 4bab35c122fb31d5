//! A bar on standard error: redrawn in place on a terminal, and in a log a line for each tenth.

use std::io::{self, IsTerminal, Write};

pub struct Progress {
    done: usize,
    total: usize,
    unit: &'static str,
    in_place: bool,
}

impl Progress {
    const WIDTH: usize = 30;

    pub fn new(total: usize, unit: &'static str) -> Self {
        Self { done: 0, total, unit, in_place: io::stderr().is_terminal() }
    }

    pub fn advance(&mut self) {
        self.done += 1;
        let Self { done, total, unit, in_place } = *self;
        if total > 1 && (in_place || 10 * done / total > 10 * (done - 1) / total) {
            let bar = "#".repeat(Self::WIDTH * done / total);
            let end = if in_place { '\r' } else { '\n' };
            _ = write!(
                io::stderr(),
                "[{bar:.<width$}] {done}/{total} {unit}{end}",
                width = Self::WIDTH
            );
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.in_place && self.total > 1 {
            _ = writeln!(io::stderr());
        }
    }
}
