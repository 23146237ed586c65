//! What must hold whatever the player does.

use fulcrum_deformer::Deformer;
use fulcrum_lever::{Door, Joystick, Lever, Slider};
use fulcrum_player::Player;
use fulcrum_protocol::{prelude::*, require};
use fulcrum_screw::Screw;
use fulcrum_wiring::Mover;

/// Metres. The grass is at -0.1, and reaches this far from the middle of a level.
const UNDERGROUND: f32 = -0.4;
const EDGE: f32 = 1300.0;

/// A node's value, and its limits.
fn reading(node: &Node) -> Option<[f32; 3]> {
    (node.try_get_script().map(|it: &Lever| [it.value(), *it.min, *it.max]))
        .or(node.try_get_script().map(|it: &Slider| [it.value(), *it.min, *it.max]))
        .or(node.try_get_script().map(|it: &Door| [it.value(), 0.0, *it.opening]))
        .or(node.try_get_script().map(|it: &Joystick| [it.value().amax(), 0.0, *it.lean]))
        .or(node
            .try_get_script()
            .map(|it: &Screw| [it.helix().wound() as f32, 0.0, *it.turns * 360.0 + *it.tightening]))
        .or(node.try_get_script().map(|it: &Deformer| [it.depth(), 0.0, *it.max_depth * 1.001]))
        .or(node.try_get_script().map(|it: &Mover| [it.position(), 0.0, 1.0]))
}

pub fn check(graph: &Graph) -> Result<(), String> {
    graph.linear_iter().try_for_each(|node| {
        let (name, place) = (node.name(), node.global_position());
        let speed = node
            .cast::<RigidBody>()
            .map_or(0.0, |body| body.lin_vel().norm() + body.ang_vel().norm());
        require(
            (node.global_transform().sum() + speed).is_finite(),
            format_args!("'{name}' is not finite"),
        )?;
        let is_inside = place.y > UNDERGROUND || place.xz().amax() > EDGE;
        require(
            is_inside || !node.has_script::<Player>(),
            format_args!("the player is under the ground, at {place:?}"),
        )?;
        let [value, least, most] = reading(node).unwrap_or_default();
        require(
            (least..=most).contains(&value),
            format_args!("'{name}' is at {value}, beyond its limits"),
        )
    })
}
