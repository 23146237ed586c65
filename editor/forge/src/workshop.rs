//! The first level: a lever and its door, a bench for each kind of control, and ground to try beyond.

use crate::{
    Result,
    draft::{Draft, Forge, ORIGIN, wires},
    mission::{Words, reset_post, sign, signpost},
    shape::Xyz,
    sky::add_daylight,
};
use fulcrum_deformer::Deformer;
use fulcrum_lever::{Door, Joystick, Lever, Slider};
use fulcrum_player::Socket;
use fulcrum_protocol::prelude::*;
use fulcrum_screw::{Panel, Screw};
use fulcrum_wiring::{Button, Zone};

/// The height of a bench's top, and the z of the front of its board.
const TOP: f32 = 0.9;
const BOARD: f32 = 0.35;

pub fn write(forge: &mut Forge) -> Result {
    forge.scene("levels/workshop.rgs", |draft, root| {
        draft.prefab(root, "player", ORIGIN, 0.0)?;
        let lever = draft.prefab(root, "lever", [0.0, 0.9, 3.0], 0.0)?;
        let door = draft.prefab(root, "door", [0.0, 0.0, 6.0], 0.0)?;
        let lamp = draft.prefab(root, "lamp", [0.0, 2.68, 5.85], 0.0)?;
        draft.edit(lever, |lever: &mut Lever| {
            (*lever.start, *lever.targets) = (-45.0, wires(&[door, lamp]))
        })?;
        let welcome = sign(draft, root, [1.32, 1.7, 5.8], 0.0, [
            "Workshop",
            "Walk with {walk}. Look at an orange handle, hold {grab}, and move {push}.\nThis lever opens the door.",
            "Walk with {walk}. Reach out to an orange handle, and squeeze {grab}.\nThis lever opens the door.",
        ])?;
        draft.node(welcome).set_uniform_scale(0.78);
        add_daylight(draft, root)?;
        yard(draft, root)?;
        lever_bench(draft, root)?;
        wheel_bench(draft, root)?;
        screw_bench(draft, root)?;
        carrying_bench(draft, root)?;
        ground(draft, root)?;
        vehicles(draft, root)?;
        dents(draft, root)?;
        doors(draft, root)
    })
}

/// Beyond the platform: two doors, and things to open behind them. And a ladder up the platform.
fn doors(draft: &mut Draft, root: Handle<Node>) -> Result {
    let bay = draft.pivot(root, "Doors", [-2.0, 0.0, 23.0]);
    draft.prefab(bay, "floor", [2.0, 0.0, 1.0], 0.0)?;
    for (name, x) in [("hinged_door", 0.0), ("sliding_door", 4.0)] {
        draft.prefab(bay, "doorway", [x, 0.0, 0.0], 0.0)?;
        let door = draft.prefab(bay, name, [x, 0.0, 0.0], 0.0)?;
        draft.edit(door, |door: &mut Door| {
            (*door.latches, *door.closer) = if *door.slides { (false, 0.0) } else { (true, 3.0) }
        })?;
    }
    let words = sign(
        draft,
        bay,
        [2.0, 1.75, -0.1],
        0.0,
        [
            "Doors",
            "Hold {grab} on a handle, and move {push}. Hold {use} too, to turn a handle that latches. Then walk into the door.",
            "Grip a handle, and turn it or press it down. Push an open door with a hand, or walk into it.",
        ],
    )?;
    draft.node(words).set_uniform_scale(0.9);
    reset_post(draft, bay, [2.0, 0.0, -0.4], 0.0)?;
    draft.prefab(bay, "cabinet", [1.6, 0.0, 2.9], 0.0)?;
    draft.prefab(bay, "pedestal", [3.0, 0.0, 2.7], 0.0)?;
    draft.prefab(bay, "lid", [3.0, 0.9, 2.7], 0.0)?;
    for (name, position) in [("Locked-up ball", [1.6, 1.31, 2.9]), ("Boxed ball", [3.0, 0.98, 2.7])]
    {
        let ball = draft.prefab(bay, "ball", position, 0.0)?;
        draft.node(ball).set_name(name);
    }
    // Its top is level with the platform's.
    draft.prefab(root, "ladder", [-3.04, -1.0, 16.0], 90.0)?;
    signpost(
        draft,
        root,
        [-4.4, 0.0, 17.2],
        40.0,
        [
            "Climbing",
            "Walk into the ladder to go up, and away from it to come down. {jump} lets go.",
            "Grip a rung, and pull down. At the top, pull yourself in, or let go.",
        ],
    )
    .map(drop)
}

/// Things to dent, and a hammer.
fn dents(draft: &mut Draft, root: Handle<Node>) -> Result {
    let bay = bench(
        draft,
        root,
        "Dents",
        [-4.9, 0.0, -2.2],
        -90.0,
        [
            "Dents",
            "Hold {grab} to pick up the hammer. Hold {throw} to aim it at the clay, the panel or the barrel, and let go.",
            "Grip the hammer, and swing it at the clay, the panel or the barrel. Harder blows go deeper.",
        ],
    )?;
    let hammer = draft.prefab(bay, "hammer", [0.5, TOP + 0.04, -0.15], 0.0)?;
    draft.turn(hammer, [90.0, 0.0, 0.0]);
    let gauge = draft.prefab(bay, "gauge", [-0.9, 1.6, BOARD], 0.0)?;
    draft.prefab(bay, "clay_block", [-0.3, TOP, 0.0], 0.0)?;
    let panel = draft.prefab(bay, "panel", [-2.3, 0.0, 0.2], -20.0)?;
    draft.prefab(bay, "barrel", [-3.0, 0.0, -1.0], 0.0)?;
    draft.edit(panel, |deformer: &mut Deformer| *deformer.targets = wires(&[gauge]))
}

fn yard(draft: &mut Draft, root: Handle<Node>) -> Result {
    let yard = draft.pivot(root, "Yard", ORIGIN);
    draft.prefab(yard, "countryside", ORIGIN, 0.0)?;
    draft.prefab(yard, "pedestal", [0.0, 0.0, 3.0], 0.0)?;
    for z in [0.0, 12.0] {
        draft.prefab(yard, "floor", [0.0, 0.0, z], 0.0)?;
    }
    for along in [-4.0, 0.0, 4.0] {
        draft.prefab(yard, "wall", [along, 0.0, -6.0], 180.0)?;
        draft.prefab(yard, "wall", [6.0, 0.0, along], 90.0)?;
        draft.prefab(yard, "wall", [-6.0, 0.0, along], -90.0)?;
    }
    draft.prefab(yard, "wall", [4.0, 0.0, 6.0], 180.0)?;
    draft.prefab(yard, "wall", [-4.0, 0.0, 6.0], 0.0).map(drop)
}

fn bench(
    draft: &mut Draft,
    root: Handle<Node>,
    name: &str,
    position: Xyz,
    heading: f32,
    words: Words,
) -> Result<Handle<Node>> {
    let bay = draft.pivot(root, name, position);
    draft.prefab(bay, "bench", ORIGIN, 0.0)?;
    sign(draft, bay, [0.0, 2.47, BOARD], 0.0, words)?;
    draft.prefab(bay, "reset", [-1.1, TOP, -0.24], 0.0)?;
    Ok(draft.turn(bay, [0.0, heading, 0.0]))
}

/// A control, with an indicator on the board above it.
fn shown(
    draft: &mut Draft,
    bay: Handle<Node>,
    control: &str,
    position: Xyz,
    indicator: &str,
    height: f32,
) -> Result<[Handle<Node>; 2]> {
    Ok([
        draft.prefab(bay, control, position, 0.0)?,
        draft.prefab(bay, indicator, [position[0], height, BOARD], 0.0)?,
    ])
}

fn lever_bench(draft: &mut Draft, root: Handle<Node>) -> Result {
    let bay = bench(
        draft,
        root,
        "Levers",
        [3.2, 0.0, 4.4],
        20.0,
        [
            "Levers",
            "Hold {grab} on a handle, and move {push} the way that it should go. Feel the throttle's notches.",
            "Grip a handle and move it. Feel the throttle's notches, and press the button with a finger.",
        ],
    )?;
    for (control, x, indicator) in [("throttle", 0.9, "gauge"), ("switch", 0.5, "lamp")] {
        let [control, indicator] = shown(draft, bay, control, [x, TOP, -0.1], indicator, 1.5)?;
        draft.edit(control, |lever: &mut Lever| *lever.targets = wires(&[indicator]))?;
    }
    let [slider, gauge] = shown(draft, bay, "slider", [0.1, TOP, -0.1], "gauge", 1.5)?;
    draft.edit(slider, |slider: &mut Slider| *slider.targets = wires(&[gauge]))?;
    let [joystick, gauge] = shown(draft, bay, "joystick", [-0.4, TOP, -0.1], "gauge", 1.5)?;
    let second = draft.prefab(bay, "gauge", [-0.4, 1.75, BOARD], 0.0)?;
    draft.edit(joystick, |stick: &mut Joystick| {
        (*stick.right_targets, *stick.forward_targets) = (wires(&[gauge]), wires(&[second]))
    })?;
    let [button, bell] = shown(draft, bay, "button", [-0.9, TOP, -0.1], "bell", 1.5)?;
    draft.edit(button, |button: &mut Button| *button.targets = wires(&[bell]))
}

fn wheel_bench(draft: &mut Draft, root: Handle<Node>) -> Result {
    let bay = bench(
        draft,
        root,
        "Wheels",
        [4.9, 0.0, 1.4],
        90.0,
        [
            "Wheels",
            "Hold {grab} on a rim, and keep moving {push}. The valve takes two turns.",
            "Grip a rim anywhere, with one hand or two. Twist the knob with your wrist.",
        ],
    )?;
    for (control, x) in [("valve_wheel", 0.8), ("steering_wheel", 0.2), ("knob", -0.3)] {
        let [control, gauge] = shown(draft, bay, control, [x, 1.3, BOARD], "gauge", 1.78)?;
        draft.edit(control, |lever: &mut Lever| *lever.targets = wires(&[gauge]))?;
    }
    let [handwheel, gauge] =
        shown(draft, bay, "handwheel", [-0.8, 1.3, BOARD - 0.1], "gauge", 1.78)?;
    draft.edit(handwheel, |screw: &mut Screw| *screw.targets = wires(&[gauge]))
}

fn screw_bench(draft: &mut Draft, root: Handle<Node>) -> Result {
    let bay = bench(
        draft,
        root,
        "Screws",
        [-3.2, 0.0, 4.4],
        -20.0,
        [
            "Screws",
            "Hold {grab} on a screw, and move {push} sideways. Carry a wrench and look at a bolt to fit it. {use} reverses the ratchet, and {throw} takes it off.",
            "Grip a screw and twist. Put a wrench on a bolt to tighten it fully. Pull {use} to reverse the ratchet.",
        ],
    )?;
    for (name, x, depth, start) in
        [("screw", 0.95, 0.02, 2.0), ("bolt", 0.6, 0.02, 4.0), ("nut", 0.25, 0.045, 6.0)]
    {
        let [screw, lamp] = shown(draft, bay, name, [x, 1.35, BOARD - depth], "lamp", 1.78)?;
        draft.edit(screw, |screw: &mut Screw| {
            (*screw.start, *screw.tight_targets) = (start, wires(&[lamp]))
        })?;
    }
    draft.prefab(bay, "bolt_m8", [-0.05, 1.35, BOARD - 0.02], 0.0)?;
    draft.prefab(bay, "threaded_hole", [-0.05, 1.6, BOARD - 0.02], 0.0)?;
    let [panel, lamp] =
        shown(draft, bay, "bolted_panel", [-0.7, 1.35, BOARD - 0.06], "lamp", 1.78)?;
    draft.edit(panel, |panel: &mut Panel| *panel.targets = wires(&[lamp]))?;
    for (tool, x) in [("wrench", 0.7), ("ratchet", 0.1)] {
        let tool = draft.prefab(bay, tool, [x, TOP + 0.005, -0.15], 0.0)?;
        draft.turn(tool, [90.0, 0.0, 0.0]);
    }
    Ok(())
}

fn carrying_bench(draft: &mut Draft, root: Handle<Node>) -> Result {
    let bay = bench(
        draft,
        root,
        "Carrying",
        [-4.9, 0.0, 1.4],
        -90.0,
        [
            "Carrying",
            "Hold {grab} to carry a thing, and {rotate} to turn it. Look at the socket and let go of the fuse.",
            "Grip a thing to carry it, and pass it from hand to hand. Let go of the fuse in its socket.",
        ],
    )?;
    let [socket, lamp] = shown(draft, bay, "socket", [0.7, 1.35, BOARD - 0.05], "lamp", 1.78)?;
    draft.edit(socket, |socket: &mut Socket| *socket.targets = wires(&[lamp]))?;
    for (name, position) in [
        ("fuse", [0.9, TOP + 0.07, -0.1]),
        ("ball", [0.35, TOP + 0.06, -0.1]),
        ("crate", [-0.1, TOP + 0.15, 0.0]),
        ("drawer", [-0.8, TOP, 0.1]),
        ("crate", [-1.6, 0.15, 0.0]),
    ] {
        draft.prefab(bay, name, position, 0.0)?;
    }
    Ok(())
}

/// On the grass: a cart to drive, and a target that goes to and fro, with balls to throw at it.
fn vehicles(draft: &mut Draft, root: Handle<Node>) -> Result {
    const GRASS: f32 = -0.1;
    let bay = draft.pivot(root, "Vehicles", [0.0, GRASS, 0.0]);
    draft.prefab(bay, "cart", [-9.0, 0.0, 11.0], -40.0)?;
    reset_post(draft, bay, [-5.4, -GRASS, 9.0], -90.0)?;
    signpost(
        draft,
        bay,
        [-5.6, -GRASS, 10.4],
        -70.0,
        [
            "Vehicles",
            "Climb on the cart, and hold {grab} on its wheel. Steer with {push}, and work the throttle with {walk}.",
            "Climb on the cart. Steer with one hand, and push the throttle with the other.",
        ],
    )?;
    signpost(
        draft,
        bay,
        [5.6, -GRASS, 8.6],
        70.0,
        [
            "Moving target",
            "It follows a path, and stops if you stand in its way. Pick up a ball, hold {throw} to aim, and let go.",
            "It follows a path, and stops if you stand in its way. Throw a ball at it.",
        ],
    )?;
    let path = draft.prefab(bay, "path", [11.0, 0.0, 7.0], 0.0)?;
    for z in [0.0, 9.0] {
        draft.prefab(path, "waypoint", [0.0, 0.0, z], 0.0)?;
    }
    let target = draft.prefab(bay, "moving_target", [11.0, 0.0, 7.0], 0.0)?;
    draft.prefab(bay, "pedestal", [5.4, -GRASS, 10.0], 0.0)?;
    for z in [9.92, 10.08] {
        let ball = draft.prefab(bay, "ball", [5.4, 0.96 - GRASS, z], 0.0)?;
        draft.node(ball).set_name("Target ball");
    }
    draft.edit(target, |follower: &mut fulcrum_path_follower::PathFollower| *follower.path = path)
}

fn ground(draft: &mut Draft, root: Handle<Node>) -> Result {
    let bay = draft.pivot(root, "Ground", [0.0, 0.0, 15.0]);
    draft.prefab(root, "checkpoint", [0.0, 0.0, 8.0], 0.0)?;
    signpost(
        draft,
        bay,
        [0.0, 0.0, -3.4],
        0.0,
        [
            "Walking",
            "Try the ramp, the stairs and the lift. {jump} jumps, {sprint} sprints and {crouch} crouches.",
            "Try the ramp, the stairs and the lift. Duck to crouch. The pause menu has a teleport and other comforts.",
        ],
    )?;
    signpost(
        draft,
        bay,
        [0.0, 2.0, 2.2],
        0.0,
        [
            "Flight",
            "Press {fly} to fly, and again to land. {up} climbs, {down} sinks and {sprint} boosts.",
            "Grip the handle behind your head. Hold the trigger, and move that hand the way you want to go.",
        ],
    )?;
    draft.prefab(bay, "crate", [0.0, 0.15, -1.5], 0.0)?;
    reset_post(draft, bay, [0.0, 0.0, -4.0], 0.0)?;
    for x in [1.5, -1.5] {
        draft.prefab(bay, "platform", [x, 0.0, 1.0], 0.0)?;
    }
    draft.prefab(bay, "stairs", [1.8, 0.0, -3.5], 0.0)?;
    draft.prefab(bay, "ramp", [-1.8, 0.0, -5.5], 0.0)?;
    let lift = draft.prefab(bay, "lift", [4.05, 0.0, 1.0], 0.0)?;
    let zone = draft.prefab(bay, "zone", [4.05, 2.0, 1.0], 0.0)?;
    draft.edit(zone, |zone: &mut Zone| {
        (*zone.size, *zone.targets) = (Vector3::new(1.0, 4.0, 1.0), wires(&[lift]))
    })
}
