//! The process that uses the adapter. It reads a job from each line of its input, and answers with a
//! line of JSON. All is done on its main thread, where macOS needs a device to be opened.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use anyhow::{Context as _, Result, anyhow};

use super::CHECKS;
use super::context::{Context, Findings};
use super::machine::Device;
use super::speed::Speed;
use crate::output::print_json;

// The jobs that are not checks.
pub const DEVICE: &str = "device";
pub const TIMING: &str = "timing";

pub fn serve(pictures: Option<&Path>) -> Result<()> {
    let mut context = None;
    for job in std::io::stdin().lines() {
        match &*job? {
            DEVICE => print_json(&attempt(Device::describe)),
            TIMING => print_json(&attempt(Speed::measure)),
            name => {
                let context = context.get_or_insert_with(|| attempt(|| Context::new(pictures)));
                print_json(&context.as_mut().map(|context| run(name, context)))
            }
        }?;
    }
    Ok(())
}

fn run(name: &str, context: &mut Context) -> Findings {
    let error = attempt(|| {
        let check = CHECKS.iter().find(|check| check.name == name).context("no such check")?;
        context.check = check.name;
        (check.run)(context)
    });
    context.findings.faults.extend(error.err());
    std::mem::take(&mut context.findings)
}

/// Turns an error or a panic into words for the report.
pub fn attempt<T>(work: impl FnOnce() -> Result<T>) -> Result<T, String> {
    let result = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str);
        let message = message.or(panic.downcast_ref::<&str>().copied());
        Err(anyhow!("it panicked: {}", message.unwrap_or("no message")))
    });
    result.map_err(|error| without_home(&format!("{error:#}"), std::env::home_dir().as_deref()))
}

/// A driver's message may name a file, and the home folder's path holds the user's name.
fn without_home(message: &str, home: Option<&Path>) -> String {
    match home.filter(|home| home.parent().is_some()) {
        Some(home) => message.replace(&*home.to_string_lossy(), "~"),
        None => message.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_loses_the_users_home() {
        let scrubbed = |home| without_home("no /home/ada/lib/icd.so", Some(Path::new(home)));
        assert_eq!(scrubbed("/home/ada"), "no ~/lib/icd.so");
        assert_eq!(scrubbed("/"), "no /home/ada/lib/icd.so");
    }

    #[test]
    fn a_panic_becomes_a_fault() {
        assert_eq!(attempt::<()>(|| panic!("lost")), Err("it panicked: lost".into()));
    }
}
