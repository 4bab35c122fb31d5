//! A small game on a fixed step: steer a hero between two teams of 5,000, among hills.
//!
//! `cargo run --release --features sdl-static --example arena [TEAM_SIZE]`
//!
//! WASD or the arrows run, and with Shift walk. Space waves. Click or drag to select, and zoom with
//! the wheel. Blues make way and wave back; reds run off, and their archers aim. The hero and the
//! selected show through walls.

mod army;
mod blocks;
mod game;
mod level;
mod models;
mod poses;
mod render;
mod selection;
mod terrain;

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use throng::Frame;
use throng::glam::vec3;
use throng::sdl3::gpu::Device;
use throng::sdl3::keyboard::{KeyboardState, Scancode};
use throng::sdl3::{self, event::Event};

use game::{Game, Input};
use render::Renderer;
use selection::Pointer;

const STEP: f64 = 1.0 / 30.0;
/// After a stall the game slows down, rather than falling ever further behind.
const MOST_OWED: f64 = 0.25;

fn main() -> Result<()> {
    let team_size = std::env::args().nth(1).map_or(Ok(5000), |count| count.parse::<u16>());
    let mut game = Game::new(team_size.context("usage: arena [TEAM_SIZE, up to 65535]")?)?;

    let sdl = sdl3::init()?;
    let mut window = sdl.video()?.window("arena", 960, 540).resizable().build()?;
    let device = Device::new(throng::SHADER_FORMATS, false)?.with_window(&window)?;
    let mut events = sdl.event_pump()?;
    let mut renderer = Renderer::new(&device)?;

    let [mut previous, mut current, mut drawn] = [Frame::new(), Frame::new(), Frame::new()];
    let (mut input, mut pointer, mut zoom) = (Input::default(), Pointer::default(), 1.0);
    let (mut clock, mut owed) = (Instant::now(), STEP);
    loop {
        let elapsed = std::mem::replace(&mut clock, Instant::now()).elapsed();
        owed = (owed + elapsed.as_secs_f64()).min(MOST_OWED);
        while owed >= STEP {
            std::mem::swap(&mut previous, &mut current);
            game.step(input, STEP as f32, &mut current)?;
            input.wave = false;
            owed -= STEP;
        }
        drawn.interpolate(&game.rigs, &previous, &current, (owed / STEP) as f32);

        // The camera and the sword follow the drawn hero, who is up to a step behind the game's.
        let hero = game.hero_in(&drawn).context("the hero is missing")?;
        let focus = drawn.characters()[hero].position();
        let camera = level::camera(focus, zoom, window.size_in_pixels().into());
        let grip = game.grip(&drawn, hero).context("the hero has no pose")?;
        let scene = render::Scene {
            rigs: &game.rigs,
            frame: &drawn,
            camera,
            focus,
            zoom,
            props: &level::sword(grip),
            outline: pointer.dragged_box(),
        };
        if window.is_minimized() {
            std::thread::sleep(Duration::from_millis(50));
        } else {
            renderer.draw(&window, &scene)?;
        }
        window.set_title(&format!("arena: {}", game.report()?))?;

        for event in events.poll_iter() {
            match event {
                Event::Quit { .. } | Event::KeyDown { scancode: Some(Scancode::Escape), .. } => {
                    return Ok(());
                }
                // Kept until a step takes it, since not every frame has one.
                Event::KeyDown { scancode: Some(Scancode::Space), repeat: false, .. } => {
                    input.wave = true;
                }
                Event::MouseWheel { y, .. } => zoom = (zoom * 0.8_f32.powf(y)).clamp(0.3, 6.0),
                _ => {}
            }
            if let Some(gesture) = pointer.handle(&event) {
                game.select(&gesture.pick(&game.rigs, &drawn, &camera));
            }
        }
        steer(&mut input, &events.keyboard_state());
    }
}

fn steer(input: &mut Input, keyboard: &KeyboardState) {
    use Scancode::{A, D, Down, LShift, Left, RShift, Right, S, Up, W};
    let held = |keys: [Scancode; 2]| keys.into_iter().any(|key| keyboard.is_scancode_pressed(key));
    let axis = |less, more| f32::from(held(more)) - f32::from(held(less));
    let direction = vec3(axis([A, Left], [D, Right]), 0.0, axis([W, Up], [S, Down]));
    let speed = if held([LShift, RShift]) { game::WALK } else { game::RUN };
    input.velocity = direction.normalize_or_zero() * speed;
}
