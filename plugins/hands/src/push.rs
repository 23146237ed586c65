//! A push on something that a script moves, such as a door, by a body or an open hand.

use fulcrum_bodies::{is_below, lineage};
use fulcrum_mechanism::{Step, prelude::*};

/// A component of any script whose solid part gives way to a push.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Pushable {
    /// The node that moves. Only the bodies at or below it are pushed.
    pub part: Handle<Node>,
    /// The last push, for the script to take: where, and the velocity that it asks of that point.
    pub push: Option<(Point3<f32>, Vector3<f32>)>,
}

impl Pushable {
    /// Pushes `body` at `point`, if a script moves it that can be pushed.
    pub fn push(step: &mut Step, body: Handle<Node>, point: Point3<f32>, velocity: Vector3<f32>) {
        let moves_it = |node: &&Node| {
            node.try_get_script_component::<Self>()
                .is_some_and(|it| is_below(step.graph, body, it.part))
        };
        let Some(node) = lineage(step.graph, body).find(moves_it).map(|node| node.handle()) else {
            return;
        };
        if let Some(pushable) = step.graph[node].try_get_script_component_mut::<Self>() {
            pushable.push = Some((point, velocity));
            step.wake(node);
        }
    }
}
