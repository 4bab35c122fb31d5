//! Making a video with ffmpeg.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, anyhow, ensure};
use throng::Picture;

use crate::output::interrupt::{Leftover, Unfinished};
use crate::output::write_file;

pub const EXTENSIONS: [&str; 5] = ["mp4", "mkv", "mov", "webm", "gif"];

/// Takes a video's pictures, in order.
pub type Feed<'a> = dyn Fn(&Picture) -> Result<()> + Sync + 'a;

/// Writes the pictures that `film` feeds it. A failure leaves what was at `path`.
pub fn write(
    path: &Path,
    [width, height]: [u32; 2],
    rate: f64,
    film: impl FnOnce(&Feed<'_>) -> Result<()>,
) -> Result<()> {
    write_file(path, |file| {
        // ffmpeg needs a file that it can seek in, and would read some names as options or URLs.
        let (_unfinished, folder) = Unfinished::create(Leftover::Remove, tempfile::tempdir)?;
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let name = Path::new("video").with_extension(&extension);
        let mut command = Command::new("ffmpeg");
        command.args("-loglevel error -f rawvideo -pixel_format rgba".split(' '));
        command.args(["-video_size", &format!("{width}x{height}")]);
        command.args(["-framerate", &rate.to_string(), "-i", "-"]);
        if extension != "gif" {
            // What every player can show, which needs even sides.
            command.args(["-pix_fmt", "yuv420p", "-vf", "pad=ceil(iw/2)*2:ceil(ih/2)*2"]);
        }
        command.arg(&name).current_dir(&folder).stdin(Stdio::piped()).stdout(Stdio::null());
        let mut ffmpeg = command.spawn().map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => {
                anyhow!("a video needs ffmpeg, which is not installed; %05d.png writes its frames")
            }
            _ => anyhow!("cannot run ffmpeg: {error}"),
        })?;

        let input = ffmpeg.stdin.take().context("ffmpeg has no input")?;
        let filmed = film(&move |picture| {
            (&input).write_all(&picture.to_rgba8()).context("ffmpeg stopped early")
        });
        let status = ffmpeg.wait()?;
        filmed?;
        ensure!(status.success(), "ffmpeg failed, with {status}");
        io::copy(&mut File::open(folder.path().join(name))?, file)?;
        Ok(())
    })
}
