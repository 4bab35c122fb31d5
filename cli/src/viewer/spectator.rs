//! A live stream in a window.

use std::path::Path;
use std::time::Instant;

use anyhow::Result;
use throng::glam::{UVec2, uvec2};
use throng::replay::live::{Connection, Watcher};
use throng::sdl3::event::Event;
use throng::sdl3::keyboard::Keycode;

use super::cast::Cast;
use super::screen::{REST, Screen, is_quit};
use crate::recordings::print_warnings;
use crate::window::{Corner, Panel};

/// Shows a stream until the user quits. With `max_frames`, it stops once that many have come, or
/// the game has ended.
pub fn spectate(mut screen: Screen, mut watcher: Watcher, max_frames: Option<usize>) -> Result<()> {
    let (mut cast, mut time, mut is_paused) = (Cast::default(), 0.0, false);
    let (mut warned, mut shown) = (0, String::new());
    loop {
        let mut is_stale = screen.is_timing();
        while let Some(event) = screen.window.poll() {
            if is_quit(&event) {
                return Ok(());
            }
            is_paused ^= matches!(
                event,
                Event::KeyDown { keycode: Some(Keycode::Space), repeat: false, .. }
            );
            screen.handle(&event, &cast);
            is_stale = true;
        }
        if !is_paused {
            if let Some(moment) = watcher.play(Instant::now(), &mut cast.rigs, &mut cast.frame)? {
                (time, cast.camera, cast.own_count) =
                    (moment.time, moment.camera, cast.frame.len());
            }
            cast.measure_new_rigs()?;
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
            "{state}, {time:.2} s, {:.0} ms buffered, {} dropped, {}",
            1000.0 * status.buffered,
            status.dropped_frames,
            screen.describe(&cast),
        );
        if is_stale || line != shown || (status.buffered > 0.0 && !is_paused) {
            screen.show(&cast, &[("space", "pause")], |size| {
                let inner = uvec2(Panel::full_width(size), Panel::LETTER.y);
                let mut panel = Panel::new(Corner::BottomLeft, inner);
                panel.text(UVec2::ZERO, Panel::BRIGHT, &line);
                panel
            })?;
            screen.window.set_title(&format!("throng: {}: {line}", watcher.url()))?;
            shown = line;
        } else {
            std::thread::sleep(REST);
        }
        let has_ended = status.connection == Connection::Ended;
        if max_frames.is_some_and(|max| has_ended || status.received_frames >= max as u64) {
            return Ok(());
        }
    }
}
