//! Writes the text form.

use std::io::{self, Write};

use serde::Serialize;

use super::character::CharacterJson;
use super::lines::{CameraJson, EventJson, FrameLine, HeaderLine, RigJson};
use super::values::Base64;
use crate::animation::Frame;
use crate::replay::bytes::Parsed;
use crate::replay::error::within;
use crate::replay::header::Header;
use crate::replay::{Moment, RigDeclaration, Sink, limits};

pub(in crate::replay) struct TextWriter<W> {
    out: W,
    /// Held back until the first frame, so that it lists the rigs known by then.
    header: Option<Header>,
    new_rigs: Vec<RigJson>,
    frames: u64,
}

impl<W: Write> TextWriter<W> {
    pub fn new(out: W, header: Header) -> Self {
        Self { out, header: Some(header), new_rigs: Vec::new(), frames: 0 }
    }

    fn write_header(&mut self) -> Parsed<()> {
        let Some(header) = self.header.take() else { return Ok(()) };
        let line = HeaderLine::new(header, std::mem::take(&mut self.new_rigs));
        self.write_line(&line)
    }

    fn write_line(&mut self, line: &impl Serialize) -> Parsed<()> {
        let mut line = serde_json::to_vec(line).map_err(io::Error::from)?;
        line.push(b'\n');
        within("bytes in a line", line.len() as u64, limits::BYTES)?;
        Ok(self.out.write_all(&line)?)
    }
}

impl<W: Write> Sink for TextWriter<W> {
    fn declare(&mut self, rig: &RigDeclaration) -> Parsed<()> {
        self.new_rigs.push(RigJson::new(rig.clone()));
        Ok(())
    }

    fn push(&mut self, frame: &Frame, moment: &Moment) -> Parsed<()> {
        self.write_header()?;
        let line = FrameLine {
            frame: Some(self.frames),
            time: Some(moment.time),
            tick: (moment.tick != self.frames).then_some(moment.tick),
            dropped: (moment.dropped > 0).then_some(moment.dropped),
            rigs: std::mem::take(&mut self.new_rigs),
            camera: moment.camera.map(CameraJson::new),
            characters: (0..frame.len()).map(|index| CharacterJson::new(frame, index)).collect(),
            events: moment.events.iter().map(|event| EventJson::new(event, moment.time)).collect(),
            data: Base64::unless_empty(&moment.data),
        };
        self.frames += 1;
        self.write_line(&line)
    }

    fn finish(&mut self) -> Parsed<()> {
        self.write_header()?;
        Ok(self.out.flush()?)
    }
}
