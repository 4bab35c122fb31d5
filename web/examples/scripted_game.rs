//! A game for the browser's tests to steer. It prints its address, and publishes a frame for each
//! line `TICK CHARACTERS` that it reads, so a tick that goes back is a rollback.

use std::io::stdin;

use anyhow::{Context, Result};
use throng::glam::vec3;
use throng::replay::live::{Publisher, PublisherOptions};
use throng::replay::{Event, Moment};
use throng::{CharacterState, Frame, Layer, Rig, Rigs};

/// Its arguments are a rig's file, a text for its metadata and its events, and origins to allow.
fn main() -> Result<()> {
    let mut arguments = std::env::args().skip(1);
    let (path, text) = arguments.next().zip(arguments.next()).context("expected RIG TEXT")?;
    let (mut rigs, mut frame) = (Rigs::new(), Frame::new());
    let rig = rigs.add(Rig::load(path)?);
    let walk = rigs[rig].clip("walk")?;

    let mut options = PublisherOptions::default();
    (options.viewer, options.wait) = (true, true);
    options.metadata.insert("level".into(), text.clone());
    options.allowed_origins.extend(arguments);
    let mut publisher = Publisher::listen("127.0.0.1:0", options)?;
    println!("ws://{}", publisher.address());

    for line in stdin().lines() {
        let line = line?;
        let (tick, characters) = line.split_once(' ').context("expected TICK CHARACTERS")?;
        let tick: u64 = tick.parse()?;
        let mut moment = Moment::new(tick as f64 / 60.0, tick);
        let seconds = moment.time as f32;
        frame.fill(characters.parse()?, |index| {
            CharacterState::new(index as u64, rig)
                .with_position(vec3(index as f32, 0.0, seconds))
                .with_layers([Layer::new(walk, seconds % 1.0)])
        });
        moment.events.push(Event::new(&text, moment.time));
        publisher.publish_with(&rigs, &frame, moment)?;
    }
    Ok(publisher.finish()?)
}
