//! The bar along the bottom of the viewer.

use throng::glam::{UVec2, Vec2, uvec2};
use throng_viewer::Timeline;

use crate::output::seconds;
use crate::window::{Corner, Panel};

const CORNER: Corner = Corner::BottomLeft;
/// In pixels: the room for the marks, the bar and its handle, under one line of text.
const HEIGHT: u32 = 22;
const BAR_HEIGHT: u32 = 8;

const TO_COME: [u8; 4] = [70, 78, 95, 255];
const PLAYED: [u8; 4] = [90, 160, 255, 255];
const DAMAGED: [u8; 4] = [240, 70, 70, 255];

pub fn is_under(pixel: Vec2, screen: [u32; 2]) -> bool {
    Panel::locate(CORNER, inner(screen), screen, pixel).y >= -(Panel::PADDING as f32)
}

/// The time in a pixel's column.
pub fn time_under(timeline: &Timeline, pixel: Vec2, screen: [u32; 2]) -> f64 {
    let inner = inner(screen);
    let fraction = Panel::locate(CORNER, inner, screen, pixel).x / inner.x as f32;
    timeline.span[0] + f64::from(fraction) * (timeline.span[1] - timeline.span[0])
}

/// After `status`, it names the latest event up to `frame`.
pub fn panel(
    timeline: &Timeline,
    status: &str,
    frame: usize,
    time: f64,
    screen: [u32; 2],
) -> Panel {
    let mut panel = Panel::new(CORNER, inner(screen));
    panel.text(UVec2::ZERO, Panel::BRIGHT, status);
    if let Some(event) = timeline.latest_event(frame) {
        let name: String = event.name.chars().take(60).collect();
        let subject = event.character.map_or(String::new(), |id| format!(" of {id}"));
        let at = uvec2(status.len() as u32 + 3, 0) * Panel::LETTER;
        panel.text(at, Panel::ACCENT, &format!("{name}{subject} at {}", seconds(event.time, 2)));
    }

    let (width, [start, end], top) = (inner(screen).x, timeline.span, Panel::LETTER.y);
    let column =
        |time: f64| (((time - start) / (end - start) * f64::from(width)) as u32).min(width - 1);
    let mut stretch = |[from, to]: [f64; 2], color| {
        let size = uvec2(column(to).saturating_sub(column(from)) + 1, BAR_HEIGHT);
        panel.fill(uvec2(column(from), top + HEIGHT - BAR_HEIGHT - 3), size, color);
    };
    stretch(timeline.span, TO_COME);
    stretch([start, time], PLAYED);
    timeline.damage.iter().for_each(|&times| stretch(times, DAMAGED));

    // One mark a column, however many events there are.
    let mut marks = &timeline.marks[..];
    while let Some(x) = marks.first().map(|&time| column(time)) {
        panel.fill(uvec2(x, top + 3), uvec2(2, 7), Panel::ACCENT);
        marks = &marks[marks.partition_point(|&time| column(time) <= x)..];
    }
    panel.fill(uvec2(column(time), top + 8), uvec2(3, HEIGHT - 8), Panel::BRIGHT);
    panel
}

fn inner(screen: [u32; 2]) -> UVec2 {
    uvec2(Panel::full_width(screen), Panel::LETTER.y + HEIGHT)
}
