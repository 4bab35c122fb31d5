//! A display of a test's own, and windowed programs driven on it as a user would.

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(60);

/// No title bars, so that every pixel that is not black is the program's.
const OPENBOX_SETTINGS: &str = r#"<openbox_config xmlns="http://openbox.org/3.4/rc">
  <keyboard><keybind key="A-F4"><action name="Close"/></keybind></keyboard>
  <applications><application class="*"><decor>no</decor><focus>yes</focus></application></applications>
</openbox_config>"#;

/// A process that ends with the test, however that ends.
struct Owned(Child);

impl Owned {
    fn spawn(command: &mut Command) -> Self {
        Self(command.spawn().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}")))
    }
}

impl Drop for Owned {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// Xvfb, with a window manager so that windows can be minimised.
pub struct Desktop {
    _manager: Owned,
    _server: Owned,
    display: String,
    folder: tempfile::TempDir,
}

impl Desktop {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut server = Owned::spawn(
            Command::new("Xvfb")
                .args("-displayfd 1 -screen 0 1024x640x24 -nolisten tcp -noreset -fbdir".split(' '))
                .arg(folder.path())
                .stdout(Stdio::piped())
                .stderr(Stdio::null()),
        );
        let mut number = String::new();
        BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
        let display = format!(":{}", number.trim().parse::<u32>().expect("Xvfb did not start"));
        let settings = folder.path().join("openbox.xml");
        std::fs::write(&settings, OPENBOX_SETTINGS).unwrap();
        let manager = Owned::spawn(
            Command::new("openbox")
                .args(["--sm-disable", "--config-file"])
                .arg(settings)
                .env("DISPLAY", &display)
                .env("XDG_CACHE_HOME", folder.path())
                .stdout(Stdio::null())
                .stderr(Stdio::null()),
        );
        let desktop = Self { _manager: manager, _server: server, display, folder };
        wait_for("the window manager", || desktop.xdotool("get_num_desktops"));
        desktop
    }

    pub fn start(&self, command: &mut Command) -> App<'_> {
        command.env("DISPLAY", &self.display).env("SDL_VIDEO_DRIVER", "x11");
        let process = Owned::spawn(command.current_dir(&self.folder).stdout(Stdio::piped()));
        App { process, desktop: self }
    }

    /// What it prints, if it succeeds.
    fn xdotool(&self, words: &str) -> Option<String> {
        let mut command = Command::new("xdotool");
        command.args(words.split(' ')).env("DISPLAY", &self.display);
        let output = command.output().expect("cannot run xdotool");
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }

    /// How many of the screen's pixels have a red, green and blue that pass `test`.
    pub fn count(&self, test: impl Fn([i32; 3]) -> bool) -> usize {
        // An XWD file: a header that starts with its own length, a colour map, then BGRX pixels.
        let file = std::fs::read(self.folder.path().join("Xvfb_screen0")).unwrap();
        let field = |index: usize| u32::from_be_bytes(file.as_chunks().0[index]) as usize;
        let (pixels, _) = file[field(0) + 12 * field(19)..].as_chunks();
        pixels.iter().filter(|&&[b, g, r, _]| test([r, g, b].map(i32::from))).count()
    }
}

pub struct App<'a> {
    process: Owned,
    desktop: &'a Desktop,
}

impl App<'_> {
    /// Waits for something, while the program must keep running.
    pub fn until<T>(&mut self, what: &str, attempt: impl Fn(&Desktop) -> Option<T>) -> T {
        wait_for(what, || {
            assert_eq!(self.process.0.try_wait().unwrap(), None, "it exited before {what}");
            attempt(self.desktop)
        })
    }

    pub fn until_screen(&mut self, what: &str, test: impl Fn(&Desktop) -> bool) {
        self.until(what, |desktop| test(desktop).then_some(()));
    }

    /// Waits for the title of the window that has the keyboard to pass `test`.
    pub fn until_title(&mut self, what: &str, test: impl Fn(&str) -> bool) {
        let title = |desktop: &Desktop| desktop.xdotool("getactivewindow getwindowname");
        self.until(what, |desktop| title(desktop).filter(|title| test(title)));
    }

    /// The id of the window that has the keyboard.
    pub fn window(&mut self) -> String {
        self.until("a window", |desktop| desktop.xdotool("getactivewindow"))
    }

    /// Runs xdotool's commands.
    pub fn act(&self, words: &str) {
        self.desktop.xdotool(words).unwrap_or_else(|| panic!("xdotool {words} failed"));
    }

    /// Waits for it to exit cleanly, and gives what it printed.
    pub fn finish(mut self) -> String {
        let status = wait_for("its exit", || self.process.0.try_wait().unwrap());
        assert!(status.success(), "{status}");
        let mut printed = String::new();
        self.process.0.stdout.take().unwrap().read_to_string(&mut printed).unwrap();
        printed
    }
}

fn wait_for<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = attempt() {
            return found;
        }
        assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(40));
    }
}
