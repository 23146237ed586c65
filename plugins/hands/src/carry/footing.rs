//! Whether a carried thing bears its carrier, who could then lift themselves by it.

use crate::{carrier::is_player, reach::Trunk};
use fulcrum_bodies::{Shape, centre, collides, mass, ray, sweep, touching};
use fulcrum_mechanism::prelude::*;
use fyrox::scene::collider::Collider;

/// How many bodies are followed down from the feet.
const TALLEST_STACK: u32 = 6;
/// Metres above its middle within which a thing would strike what is over it.
const HEADROOM: f32 = 1.0;

/// Whether `thing` is in, or just under, the stack of loose bodies that `trunk` stands on.
pub(super) fn bears(graph: &Graph, thing: Handle<Node>, trunk: &Trunk) -> bool {
    let middle = centre(graph, thing);
    if middle.y > trunk.feet.y {
        return false;
    }
    let is_other = |it: &Collider| it.parent() != thing && !is_player(graph, it);
    let sole = trunk.feet + Vector3::y() * 0.25;
    let Some(ground) = sweep(graph, Shape::Ball(0.23), sole.into(), Vector3::y() * -0.4, &is_other)
    else {
        return false;
    };
    let own = graph[thing].children().iter().find_map(|&child| graph[child].cast::<Collider>());
    let is_met = |it: &Collider| own.is_some_and(|own| collides(own, it));
    let above = ray(graph, middle, Vector3::y() * HEADROOM, &is_met).map_or(thing, |hit| hit.body);
    is_in_stack(graph, ground.body, [thing, above], TALLEST_STACK)
}

fn is_in_stack(graph: &Graph, top: Handle<Node>, wanted: [Handle<Node>; 2], depth: u32) -> bool {
    let is_under = |(lower, out): (_, Vector3<f32>)| {
        out.y > 0.3 && is_in_stack(graph, lower, wanted, depth - 1)
    };
    mass(graph, top).is_some()
        && (wanted.contains(&top) || depth > 0 && touching(graph, top).any(is_under))
}
