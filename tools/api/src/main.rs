//! Prints each public item in a file of rustdoc's JSON, one to a line. `scripts/api` runs it.

use std::collections::BTreeSet;
use std::error::Error;

/// Auto traits that users cannot name, or that no program leans on.
const NOISE: [&str; 4] = ["Freeze for ", "UnsafeUnpin for ", "Unpin for ", "UnwindSafe for "];

fn main() -> Result<(), Box<dyn Error>> {
    let json = std::env::args_os().nth(1).ok_or("usage: throng-api CRATE.json")?;
    let api = public_api::Builder::from_rustdoc_json(json).omit_blanket_impls(true).build()?;
    let mut printed = BTreeSet::new();
    for line in api.items().map(ToString::to_string) {
        if !NOISE.iter().any(|noise| line.contains(noise)) && printed.insert(line.clone()) {
            println!("{line}");
        }
    }
    Ok(())
}
