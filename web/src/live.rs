//! A live stream that the page receives.

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use throng::browser::{Connection, Stream};
use throng::replay::{Event, ReplayFault};
use throng_viewer::ShownFrame;

use crate::replay::describe_event;

pub struct Live {
    pub stream: Stream,
    pub shown: ShownFrame,
    pub is_paused: bool,
    /// The tick and time of the frame in hand.
    moment: Option<(u64, f64)>,
    event: Option<Event>,
}

impl Live {
    pub fn new(stream: Stream) -> Self {
        Self { stream, shown: ShownFrame::default(), is_paused: false, moment: None, event: None }
    }

    /// See [`Request::Message`](crate::request::Request::Message).
    pub fn take(&mut self, mut message: Vec<u8>, split: Option<usize>) -> Result<Value> {
        if let Some(name) = self.stream.rig_wanted_by(&message).filter(|_| split.is_none()) {
            return Ok(json!({ "wants": name }));
        }
        let split = split.unwrap_or(message.len());
        ensure!(split <= message.len(), "a message is cut short");
        let rig = Some(message.split_off(split)).filter(|rig| !rig.is_empty());
        let has_gap = match self.stream.take(&message, rig) {
            Err(ReplayFault::Io(_)) => true,
            taken => taken.map(|()| false)?,
        };
        Ok(json!({
            "hasGap": has_gap,
            "hasEnded": self.stream.status().connection == Connection::Ended,
            "resumeFrom": self.stream.resume_from().map(|sequence| sequence.to_string()),
        }))
    }

    /// Fills the frame for `now`, and says how things stand.
    pub fn show(&mut self, now: f64) -> Result<Value> {
        let shown = &mut self.shown;
        if !self.is_paused {
            if let Some(mut moment) = self.stream.play(now, &mut shown.rigs, &mut shown.frame)? {
                (shown.camera, shown.own_count) = (moment.camera, shown.frame.len());
                self.moment = Some((moment.tick, moment.time));
                self.event = moment.events.pop().or(self.event.take());
            }
            shown.measure_rigs()?;
        }
        let status = self.stream.status();
        Ok(json!({
            "frame": self.moment.map(|(tick, _)| tick),
            "time": self.moment.map_or(0.0, |(_, time)| time),
            "speed": 1,
            "isRunning": !self.is_paused,
            "event": self.event.as_ref().map(describe_event),
            "live": { "buffered": status.buffered, "dropped": status.dropped_frames },
        }))
    }
}
