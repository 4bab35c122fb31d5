//! Culling must change no pixel, and must leave out most of those who touch none.

use anyhow::Result;
use fastrand::Rng;
use throng::glam::Vec3;
use throng::*;

use crate::args::Poses;
use crate::doctor::context::Context;
use crate::doctor::fixtures::*;
use crate::doctor::reference::Reference;
use crate::doctor::renderer::Setup;

pub fn frustum(context: &mut Context) -> Result<()> {
    let mut rigs = Rigs::new();
    let rig = rigs.add(mannequin()?);
    let setup = Setup::new(camera(Vec3::new(1.0, 9.0, 3.0), false));
    compare(context, "a grid", (&rigs, &grid(&rigs, rig, 14, 2.0)), &setup, None)
}

pub fn occluders(context: &mut Context) -> Result<()> {
    let mut rigs = Rigs::new();
    let card = rigs.add(plain_card()?);
    let wall = CharacterState::new(u64::MAX, card).with_scale(Vec3::new(5.0, 3.5, 1.0));
    let wall = wall.with_position(Vec3::new(0.5, 0.0, 1.5));
    // Most are behind the wall, and some are before it or beside it.
    let mut frame = scattered(card, 400, 0.12, &mut Rng::with_seed(7));
    frame.push(wall.with_position(wall.position() + Vec3::Z * 0.003));
    for (case, reversed_depth) in [("plain depth", false), ("reversed depth", true)] {
        let view = camera(Vec3::new(0.5, 0.5, 10.0), reversed_depth);
        let setup = Setup { reversed_depth, ..Setup::new(view) };
        let mut host = context.renderer(Poses::Cpu, &setup)?;
        let world = host.submit(&context.gpu, &rigs, (&Frame::from_iter([wall])).into(), None)?;
        let occluders = Occluders::new(world.depth().expect("it has depth"), world.targets())?;
        compare(context, case, (&rigs, &frame), &setup, Some(&occluders))?;
    }
    Ok(())
}

pub fn samples(context: &mut Context) -> Result<()> {
    let mut rigs = Rigs::new();
    let card = rigs.add(plain_card()?);
    // Enough to span several blocks of the sort.
    for (case, samples, pixels) in [("one sample", 1, 0.6), ("four samples", 4, 0.35)] {
        let frame = scattered(card, 5000, pixels / PIXELS_PER_METRE, &mut Rng::with_seed(8));
        let setup = Setup { samples, ..Setup::new(front()) };
        if context.can_draw(&setup)? {
            compare(context, case, (&rigs, &frame), &setup, None)?;
        }
    }
    Ok(())
}

fn compare(
    context: &mut Context,
    case: &str,
    (rigs, frame): (&Rigs, &Frame),
    setup: &Setup,
    occluders: Option<&Occluders>,
) -> Result<()> {
    let reference = Reference::new(rigs, frame, setup)?;
    let mut crowd = context.renderer(Poses::Gpu, setup)?;
    let target = crowd.submit(&context.gpu, rigs, frame.into(), occluders)?;
    context.compare(case, &target, &reference)?;

    // Bounds are loose, so half of those who cannot show may be drawn.
    let ([fewest, may_show], all) = (reference.seen, frame.len());
    let (most, ViewCounts { drawn, culled, .. }) =
        (may_show.midpoint(all), crowd.counts()?.views[0]);
    if !(fewest..=most).contains(&drawn) || drawn + culled != all {
        let counted = format!("of {all} it drew {drawn} and culled {culled}");
        context.fault(case, format_args!("{counted}, and should draw from {fewest} to {most}"));
    }
    Ok(())
}
