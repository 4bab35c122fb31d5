//! A live stream in a window.

use std::path::Path;
use std::time::Instant;

use anyhow::Result;
use throng::glam::{UVec2, uvec2};
use throng::replay::live::{Connection, Watcher};
use throng::sdl3::event::Event;
use throng::sdl3::keyboard::Keycode;
use throng_viewer::ShownFrame;

use super::viewport::{REST, Viewport, is_quit};
use crate::output::seconds;
use crate::recordings::print_warnings;
use crate::window::{Corner, Panel};

/// Shows a stream until the user quits. With `max_frames`, it stops once that many have come, or
/// the game has ended.
pub fn show_live(
    mut viewport: Viewport,
    mut watcher: Watcher,
    max_frames: Option<usize>,
) -> Result<()> {
    let (mut shown, mut time, mut is_paused) = (ShownFrame::default(), 0.0, false);
    let (mut warned, mut last_line) = (0, String::new());
    loop {
        let mut is_stale = viewport.is_timing();
        while let Some(event) = viewport.window.poll() {
            if is_quit(&event) {
                return Ok(());
            }
            is_paused ^= matches!(
                event,
                Event::KeyDown { keycode: Some(Keycode::Space), repeat: false, .. }
            );
            viewport.handle(&event, &shown);
            is_stale = true;
        }
        if !is_paused {
            if let Some(moment) = watcher.play(Instant::now(), &mut shown.rigs, &mut shown.frame)? {
                (time, shown.camera, shown.own_count) =
                    (moment.time, moment.camera, shown.frame.len());
            }
            shown.measure_rigs()?;
            print_warnings(Path::new(watcher.url()), &watcher.warnings()[warned..]);
            warned = watcher.warnings().len();
        }

        let status = watcher.status();
        let state = match status.connection {
            _ if is_paused => "paused",
            Connection::Live => "live",
            Connection::Reconnecting => "reconnecting",
            Connection::Ended => "ended",
            _ => "lost",
        };
        let line = format!(
            "{state}, {}, {:.0} ms buffered, {} dropped, {}",
            seconds(time, 2),
            1000.0 * status.buffered,
            status.dropped_frames,
            viewport.describe(&shown),
        );
        if is_stale || line != last_line || (status.buffered > 0.0 && !is_paused) {
            viewport.show(&shown, &[("space", "pause")], |size| {
                let inner = uvec2(Panel::full_width(size), Panel::LETTER.y);
                let mut panel = Panel::new(Corner::BottomLeft, inner);
                panel.text(UVec2::ZERO, Panel::BRIGHT, &line);
                panel
            })?;
            viewport.window.set_title(&format!("throng: {}: {line}", watcher.url()))?;
            last_line = line;
        } else {
            std::thread::sleep(REST);
        }
        let has_ended = status.connection == Connection::Ended;
        if max_frames.is_some_and(|max| has_ended || status.received_frames >= max as u64) {
            return Ok(());
        }
    }
}
