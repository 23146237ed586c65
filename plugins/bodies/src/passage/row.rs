//! How far a row of loose bodies can be pushed.

use super::meeting::{SCRAPE, approach, meet_mesh};
use crate::{
    Solid, collides,
    convex::{Convex, colliders},
    mass,
};
use fyrox::{
    core::{
        algebra::{Isometry3, Vector3},
        pool::Handle,
    },
    scene::{graph::Graph, node::Node},
};
use std::cell::Cell;

/// Metres that are left between a wall and what is pushed up to it.
const CLEARANCE: f32 = 0.006;
/// The cosine of the angle within which a face stops a push, instead of turning it aside.
const HEAD_ON: f32 = 0.85;

/// How a loose body can give way to a push.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Room {
    /// Metres along the push, and at most all of it.
    pub metres: f32,
    /// How far it must go sideways as well, to clear a slanting face. Friction would jam it
    /// there, so whatever pushes it must move it by this.
    pub aside: Vector3<f32>,
}

pub(super) struct Row<'a> {
    pub graph: &'a Graph,
    /// Picks the colliders that do the pushing.
    pub is_part: Solid<'a>,
    /// How many more bodies may be looked at. Beyond a larger heap, there is taken to be room.
    pub budget: Cell<u32>,
}

impl Row<'_> {
    /// A body that is its own `pusher` is being squeezed out, and is not turned aside again.
    pub fn room(&self, [body, pusher]: [Handle<Node>; 2], travel: Vector3<f32>) -> Room {
        let Some(way) = travel.try_normalize(1e-9) else { return Room::default() };
        let (graph, mut room) = (self.graph, Room { metres: travel.norm(), ..Room::default() });
        if self.budget.replace(self.budget.get().saturating_sub(1)) == 0 {
            return room;
        }
        let span = room.metres + CLEARANCE + 2.0 * SCRAPE;
        let motion = |share: f32| Isometry3::from(way * span * share);
        for own in colliders(graph, body) {
            let Some(shape) = Convex::of(graph, own) else { continue };
            shape.for_each_near(graph, span, |other| {
                if room.metres == 0.0
                    || !collides(own, other)
                    || other.parent() == pusher
                    || (self.is_part)(other)
                {
                    return;
                }
                let is_loose = mass(graph, other.parent()).is_some();
                let obstacle =
                    if is_loose { Convex::of(graph, other) } else { Convex::exact(graph, other) };
                let meeting = match obstacle {
                    Some(obstacle) => approach(&shape, &motion, span, &obstacle, -SCRAPE),
                    None => meet_mesh(graph, &shape, way * span, other),
                };
                let Some(it) = meeting.filter(|it| it.normal.dot(&way) > 0.2) else { return };
                let free = (span * (it.share + it.gap / it.closing) - CLEARANCE).max(0.0);
                let (square, left, mut beyond) = (it.normal.dot(&way), room.metres - free, 0.0);
                if left > 0.0 && is_loose {
                    beyond = self.room([other.parent(), body], it.normal * left * square).metres
                        / square;
                }
                if beyond < left * 0.999 && square < HEAD_ON && pusher != body {
                    let aside = way * square - it.normal;
                    let aside = aside * square / aside.norm_squared();
                    let squeezed = self.room([body, body], aside * left).metres / aside.norm();
                    if squeezed > beyond {
                        (beyond, room.aside) = (squeezed, aside * squeezed);
                    }
                }
                room.metres = room.metres.min(free + beyond);
            });
        }
        room
    }
}
