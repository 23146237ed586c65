//! The screw plugin's prefabs. Each hangs on z = 0, and goes in along +Z.

use crate::{
    Result,
    draft::{Draft, Forge, ORIGIN},
    shape::{Paint::*, Shape, Xyz, block, drum, lathe, plate, rod, threaded, wheel},
};
use fulcrum_protocol::prelude::*;
use fulcrum_screw::{Fastener, Head, Panel, Screw, Size, Wrench};

pub const STEEL: f32 = 7800.0;

/// The part that turns, with the box that it collides as once it is loose.
pub struct Turner {
    pub name: &'static str,
    pub shape: Shape,
    pub head: Head,
    pub handle: Xyz,
    pub box_centre: f32,
    pub box_size: Xyz,
}

pub fn fastener(draft: &mut Draft, hole: Handle<Node>, turner: Turner) -> Result {
    let body = draft.body(hole, "Fastener", RigidBodyType::Static);
    draft.solid_box(body, [0.0, 0.0, turner.box_centre], turner.box_size, STEEL / 3.0);
    draft.model(body, turner.name, turner.shape)?;
    let (handle, stop, strain) = (
        draft.pivot(body, "Handle", turner.handle),
        draft.sound(body, "clink")?,
        draft.sound(body, "creak")?,
    );
    draft.script(body, |it: &mut Fastener| {
        (*it.screw, *it.head, *it.handle, *it.stop_sound, *it.strain_sound) =
            (hole, turner.head, handle, stop, strain)
    });
    Ok(())
}

pub fn boss(radius: f32) -> Shape {
    rod(Steel, radius * 2.2, [0.0, 0.02]) + rod(Dark, radius, [-0.0004, 0.01])
}

/// An ISO hex bolt of this diameter, whose head seats after `travel`.
pub fn bolt(name: &'static str, diameter: f32, pitch: f32, travel: f32) -> Turner {
    let (across_flats, height) = (diameter * 1.55, diameter * 0.65);
    let shape = drum(Grip, 6, across_flats / 3f32.sqrt(), [-travel - height, -travel])
        + threaded(Steel, diameter / 2.0, pitch, [-travel, 0.004]);
    Turner {
        name,
        shape,
        head: Head::Hex,
        handle: [0.0, 0.0, -travel - height / 2.0],
        box_centre: -(travel + height) / 2.0,
        box_size: [across_flats, across_flats, travel + height],
    }
}

fn m20_hole(draft: &mut Draft, hole: Handle<Node>) -> Result {
    draft.script(hole, |screw: &mut Screw| (*screw.size, *screw.turns) = (Size::M20, 4.0));
    draft.model(hole, "boss_m20", boss(0.01)).map(drop)
}

fn m20_bolt(draft: &mut Draft, hole: Handle<Node>) -> Result {
    m20_hole(draft, hole)?;
    fastener(draft, hole, bolt("bolt_m20", 0.02, 0.0025, 0.01))
}

pub fn write(forge: &mut Forge) -> Result {
    forge.prefab("screw", |draft, root| {
        draft.script(root, |_: &mut Screw| {});
        draft.model(
            root,
            "screw_plate",
            plate(0.11, 0.11, 0.02) + rod(Dark, 0.011, [-0.0004, 0.01]),
        )?;
        let wing =
            block(Grip, [0.05, 0.009, 0.032]).turned([0.0, 18.0, 0.0]).at([0.034, 0.0, -0.046]);
        let shape = threaded(Brass, 0.01, 0.004, [-0.02, 0.004])
            + rod(Grip, 0.018, [-0.046, -0.02])
            + wing.around(2);
        fastener(
            draft,
            root,
            Turner {
                name: "wing_screw",
                shape,
                head: Head::Wing,
                handle: [0.045, 0.0, -0.048],
                box_centre: -0.034,
                box_size: [0.11, 0.03, 0.066],
            },
        )
    })?;
    forge.prefab("bolt", m20_bolt)?;
    forge.prefab("threaded_hole", m20_hole)?;
    forge.prefab("bolt_m8", |draft, root| {
        draft.script(root, |screw: &mut Screw| (*screw.size, *screw.turns) = (Size::M8, 6.0));
        draft.model(root, "boss_m8", boss(0.004))?;
        fastener(draft, root, bolt("bolt_m8", 0.008, 0.00125, 0.0075))
    })?;
    forge.prefab("nut", |draft, root| {
        draft.script(root, |screw: &mut Screw| (*screw.size, *screw.turns) = (Size::M20, 10.0));
        draft.model(
            root,
            "stud",
            threaded(Brass, 0.01, 0.0025, [0.0, 0.025])
                + plate(0.09, 0.09, 0.02).at([0.0, 0.0, 0.025]),
        )?;
        let shape = lathe(
            Grip,
            6,
            &[
                [0.0105, -0.016],
                [0.016, -0.016],
                [0.018, -0.014],
                [0.018, -0.002],
                [0.016, 0.0],
                [0.0105, 0.0],
                [0.0105, -0.016],
            ],
        );
        fastener(
            draft,
            root,
            Turner {
                name: "nut",
                shape,
                head: Head::Hex,
                handle: [0.0, 0.0, -0.008],
                box_centre: -0.008,
                box_size: [0.031, 0.031, 0.016],
            },
        )?;
        let nut = draft.scene.graph.find_handle_by_name_from_root("Fastener");
        draft.edit(nut, |nut: &mut Fastener| *nut.kind = "nut".into())
    })?;
    forge.prefab("handwheel", |draft, root| {
        draft.script(root, |screw: &mut Screw| {
            (*screw.pitch, *screw.turns, *screw.start, *screw.tightening, *screw.captive) =
                (0.02, 4.0, 4.0, 30.0, true)
        });
        draft.model(
            root,
            "gland",
            drum(Brass, 6, 0.034, [0.0, 0.025])
                + rod(Machine, 0.05, [0.02, 0.09])
                + plate(0.17, 0.17, 0.02).at([0.0, 0.0, 0.08]),
        )?;
        let shape =
            threaded(Steel, 0.014, 0.01, [-0.1, 0.005]) + wheel(0.15, 4).at([0.0, 0.0, -0.1]);
        fastener(
            draft,
            root,
            Turner {
                name: "handwheel",
                shape,
                head: Head::Wheel,
                handle: [0.0, 0.15, -0.1],
                box_centre: -0.1,
                box_size: [0.3, 0.3, 0.03],
            },
        )
    })?;
    forge.prefab("bolted_panel", |draft, root| {
        let cables = rod(Red, 0.012, [-0.13, 0.13])
            .upright()
            .at_each([-0.08, 0.0, 0.08].map(|x| [x, 0.0, 0.022]));
        let frame = block(Machine, [0.58, 0.46, 0.04]).at([0.0, 0.0, 0.04])
            + block(Dark, [0.36, 0.3, 0.01]).at([0.0, 0.0, 0.022]);
        draft.model(root, "panel_frame", frame + cables)?;
        panel(draft, root, |screw| *screw.start = 4.0)
    })?;
    forge.prefab("hatch", |draft, root| {
        // A cabinet, 0.3 m deep, with room in it for a control.
        let sides = block(Machine, [0.12, 0.5, 0.29])
            .at_each([0.24, -0.24].map(|x| [x, 0.0, 0.16]))
            + block(Machine, [0.36, 0.12, 0.29]).at_each([0.19, -0.19].map(|y| [0.0, y, 0.16]));
        let conduit = rod(Steel, 0.03, [-1.35, -0.2])
            .upright()
            .at_each([0.12, -0.12].map(|x| [x, 0.0, 0.24]));
        let trim = block(Dark, [0.4, 0.3, 0.09]).at([0.0, 0.0, 0.255])
            + block(Hazard, [0.66, 0.04, 0.34]).at([0.0, 0.27, 0.14]);
        draft.model(root, "hatch", sides + conduit + trim)?;
        panel(draft, root, |screw| (*screw.turns, *screw.start_tightness) = (2.0, 1.0))
    })?;
    forge.prefab("wrench", |draft, _| wrench(draft, false))?;
    forge.prefab("ratchet", |draft, _| wrench(draft, true))
}

/// A cover on four bolts.
fn panel(draft: &mut Draft, root: Handle<Node>, set: fn(&mut Screw)) -> Result {
    let body = draft.body(root, "Cover", RigidBodyType::Static);
    draft.solid_box(body, ORIGIN, [0.5, 0.38, 0.012], 1500.0);
    let louvres =
        block(Dark, [0.22, 0.012, 0.006]).at_each([0.06, 0.09, 0.12].map(|y| [0.0, y, -0.006]));
    draft.model(
        body,
        "panel_cover",
        block(Cream, [0.5, 0.38, 0.012])
            + louvres
            + block(Grip, [0.14, 0.022, 0.03]).at([0.0, -0.03, -0.02]),
    )?;
    let mut screws = Vec::new();
    for (index, [x, y]) in
        [[0.21, 0.15], [-0.21, 0.15], [0.21, -0.15], [-0.21, -0.15]].into_iter().enumerate()
    {
        let hole = draft.pivot(root, &format!("Bolt {}", index + 1), [x, y, -0.008]);
        m20_bolt(draft, hole)?;
        draft.edit(hole, set)?;
        screws.push(hole);
    }
    let sound = draft.sound(body, "knock")?;
    draft.script(root, |panel: &mut Panel| {
        (*panel.part, *panel.screws, *panel.sound) = (body, screws, sound)
    });
    Ok(())
}

/// Its handle is along -X, and stands out from the work so that a hand has room.
fn wrench(draft: &mut Draft, is_ratchet: bool) -> Result {
    let root = draft.root_body(RigidBodyType::Dynamic);
    draft.solid_box(root, [-0.125, 0.0, -0.014], [0.31, 0.045, 0.028], 1500.0);
    let jaw = lathe(
        Steel,
        12,
        &[[0.019, -0.012], [0.028, -0.012], [0.028, 0.004], [0.019, 0.004], [0.019, -0.012]],
    );
    let head = if is_ratchet { jaw + rod(Steel, 0.03, [-0.028, -0.01]) } else { jaw };
    let shaft = block(Steel, [0.14, 0.02, 0.01]).turned([0.0, -5.0, 0.0]).at([-0.092, 0.0, -0.011])
        + block(Grip, [0.13, 0.032, 0.024]).at([-0.215, 0.0, -0.016]);
    draft.model(root, if is_ratchet { "ratchet" } else { "wrench" }, head + shaft)?;
    let (handle, click) =
        (draft.pivot(root, "Handle", [-0.21, 0.0, -0.016]), draft.sound(root, "click")?);
    let mut switch = Handle::NONE;
    if is_ratchet {
        switch = draft.pivot(root, "Switch", [0.0, 0.0, -0.03]);
        draft.model(
            switch,
            "ratchet_switch",
            block(Red, [0.036, 0.009, 0.008]).at([0.008, 0.0, 0.0]),
        )?;
    }
    draft.script(root, |it: &mut Wrench| {
        (*it.ratchet, *it.handle, *it.switch, *it.click_sound) = (is_ratchet, handle, switch, click)
    });
    // The jaw is above the thumb, and goes on a bolt that the knuckles point at.
    draft.grip(root, [-0.21, 0.0, -0.016], [0.0, 0.0, -90.0], 0.0, false);
    draft.grip(root, [-0.1, 0.0, -0.011], [0.0, 0.0, -90.0], 0.0, true);
    Ok(())
}
