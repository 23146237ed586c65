//! A flange with a cover, and the parts that are changed behind it. Its gasket is on z = 0, and it is worked from -Z.

use crate::{
    Result,
    draft::{Draft, Forge, ORIGIN},
    screws::{bolt, fastener},
    shape::{
        Paint::{self, *},
        Shape, Xyz, block, drum, lathe, ring, rod, threaded,
    },
};
use fulcrum_player::{Carryable, Socket};
use fulcrum_protocol::prelude::*;
use fulcrum_screw::{Fastener, Flange, Panel, Screw, Size};

const BOLT_CIRCLE: f32 = 0.175;
pub const BORE: f32 = 0.115;
const RADIUS: f32 = 0.21;
/// The middle of the cover, and its outer face, where the heads seat.
const COVER: f32 = -0.014;
const FACE: f32 = -0.025;

/// A flat ring along Z.
pub fn washer(paint: Paint, [inner, outer]: [f32; 2], [from, to]: [f32; 2]) -> Shape {
    lathe(paint, 32, &[[inner, from], [outer, from], [outer, to], [inner, to], [inner, from]])
}

/// Four boxes about a square hole, by their middles and sizes.
pub fn frame([inner, outer]: [f32; 2], [from, to]: [f32; 2]) -> [(Xyz, Xyz); 4] {
    let (out, wide, z, deep) = ((inner + outer) / 2.0, outer - inner, (from + to) / 2.0, to - from);
    let [side, top] = [[wide, 2.0 * inner, deep], [2.0 * inner, wide, deep]];
    [([out, 0.0, z], side), ([-out, 0.0, z], side), ([0.0, out, z], top), ([0.0, -out, z], top)]
}

pub fn write(forge: &mut Forge) -> Result {
    for (name, kind, paint) in [("gasket", "gasket", Green), ("worn_gasket", "worn gasket", Rust)] {
        let shape = washer(paint, [BORE, 0.15], [-0.003, 0.0])
            + block(Grip, [0.04, 0.034, 0.005]).at([0.0, 0.133, -0.001]);
        part(forge, [name, kind], shape, &frame([BORE, 0.15], [-0.003, 0.005]), [0.0, 0.133, 0.0])?;
    }
    for (name, kind, paint) in
        [("impeller", "impeller", Brass), ("worn_impeller", "worn impeller", Rust)]
    {
        let vane =
            block(paint, [0.075, 0.006, 0.034]).turned([0.0, 0.0, 38.0]).at([0.058, 0.0, -0.005]);
        let shape = drum(paint, 24, 0.1, [0.01, 0.02])
            + vane.around(6)
            + rod(paint, 0.028, [-0.025, 0.012])
            + drum(Grip, 8, 0.021, [-0.055, -0.02]);
        part(forge, [name, kind], shape, &[(ORIGIN, [0.15, 0.15, 0.04])], [0.0, 0.0, -0.04])?;
    }
    forge.prefab("flange_bolt", |draft, root| {
        draft.script(root, |it: &mut Screw| {
            (*it.size, *it.turns, *it.start_tightness, *it.preload, *it.strips_at) =
                (Size::M16, 1.5, 1.0, 37.5, 2.0)
        });
        let mut turner = bolt("bolt_m16", 0.016, 0.002, 0.003);
        turner.shape = turner.shape + threaded(Steel, 0.008, 0.002, [0.004, 0.036]);
        fastener(draft, root, turner)?;
        let node = draft.below::<Fastener>(root)?;
        draft.edit(node, |it: &mut Fastener| *it.reach = 0.06)
    })?;
    forge.prefab("flange", |draft, root| flange(draft, root, 6))?;
    forge.prefab("bare_flange", |draft, root| flange(draft, root, 0))
}

fn part(
    forge: &mut Forge,
    [name, kind]: [&str; 2],
    shape: Shape,
    boxes: &[(Xyz, Xyz)],
    handle: Xyz,
) -> Result {
    forge.prefab(name, |draft, _| {
        let root = draft.root_body(RigidBodyType::Dynamic);
        boxes
            .iter()
            .for_each(|&(position, size)| _ = draft.solid_box(root, position, size, 1500.0));
        draft.model(root, name, shape)?;
        let handle = draft.pivot(root, "Handle", handle);
        draft.script(root, |it: &mut Carryable| {
            (*it.kind, *it.handle, *it.reach) = (kind.into(), handle, 0.08)
        });
        Ok(())
    })
}

fn flange(draft: &mut Draft, root: Handle<Node>, bolts: u32) -> Result {
    let holes = |span| rod(Rubber, 0.009, span).at([0.0, BOLT_CIRCLE, 0.0]).around(bolts);
    let suffix = if bolts > 0 { "" } else { "_bare" };
    let body = washer(Blue, [BORE, RADIUS], [0.002, 0.04])
        + washer(Steel, [BORE, 0.155], [0.0, 0.003])
        + holes([0.001, 0.01]);
    draft.model(root, &format!("flange{suffix}"), body)?;
    draft.boxes(root, "Ring", &frame([BORE, RADIUS], [0.006, 0.04]));

    let (seat, clink) = (draft.pivot(root, "Gasket seat", ORIGIN), draft.sound(root, "clink")?);
    draft.script(seat, |it: &mut Socket| {
        (*it.accepts, *it.wanted, *it.click_sound) =
            (vec!["gasket".into(), "worn gasket".into()], "gasket".into(), clink)
    });
    let place = draft.pivot(root, "Cover place", [0.0, 0.0, COVER]);
    let cover = draft.body(place, "Cover", RigidBodyType::Static);
    draft.solid_box(cover, ORIGIN, [0.32, 0.32, 0.02], 3000.0);
    let pull = rod(Grip, 0.011, [-0.06, 0.06]).turned([0.0, 90.0, 0.0]).at([0.0, 0.0, -0.062])
        + rod(Steel, 0.006, [-0.06, -0.01]).at_each([[0.05, 0.0, 0.0], [-0.05, 0.0, 0.0]]);
    let lid = drum(Blue, 32, RADIUS, [-0.011, 0.011])
        + drum(Blue, 32, 0.125, [-0.022, -0.005])
        + holes([-0.0114, 0.0114]);
    draft.model(cover, &format!("flange_cover{suffix}"), lid + pull)?;
    for index in 0..bolts {
        let (sin, cos) = (std::f32::consts::TAU * index as f32 / bolts as f32).sin_cos();
        draft.named(
            place,
            "flange_bolt",
            &format!("Bolt {}", index + 1),
            [-sin * BOLT_CIRCLE, cos * BOLT_CIRCLE, FACE - COVER],
        )?;
    }
    let knock = draft.sound(cover, "knock")?;
    draft.script(place, |it: &mut Panel| {
        (*it.part, *it.sound, *it.reach, *it.uses_screws_below, *it.falls) =
            (cover, knock, 0.13, true, false)
    });
    let marker = draft.pivot(root, "Marker", ORIGIN);
    let halo = draft.model(marker, "flange_marker", ring(Glow, 0.027, 0.006))?;
    draft.without_shadows(halo);
    draft.node(marker).set_visibility(false);
    draft.script(root, |it: &mut Flange| (*it.marker, *it.bolt_circle) = (marker, BOLT_CIRCLE));
    draft.wire((seat, "targets"), (root, "gasket"))?;
    draft.wire((place, "targets"), (root, "open"))?;
    draft.named(root, "gasket", "Gasket", ORIGIN).map(drop)
}
