//! How much of a step a mover can take, without crushing or flinging anything.

use fulcrum_bodies::{Passage, Room, mass};
use fulcrum_protocol::{Carrier, Step, WALKABLE, is_player, prelude::*};
use fyrox::scene::collider::Collider;

/// Metres a second at which it pushes things.
const GENTLE: f32 = 1.2;
/// The share of gravity at which it slows with a load on top, which would otherwise fly on.
const BRAKING: f32 = 0.8;
/// Metres under a vehicle's body, at most.
const CLEARANCE: f32 = 1.0;
/// Metres that it goes into what physics has not yet found it touching.
const FIRST_BITE: f32 = 0.015;
/// Metres into a thing at which that is jammed, whatever is behind it.
const JAMMED: f32 = 0.025;

/// How much of a passage may be taken.
pub(super) struct Clearance {
    pub share: f32,
    /// Whether it is short for want of room.
    pub is_blocked: bool,
    /// Bodies that must be eased out from under a slanting face, and by how much.
    pub squeezed: Vec<(Handle<Node>, Vector3<f32>)>,
}

impl Clearance {
    pub const FREE: Self = Self { share: 1.0, is_blocked: false, squeezed: Vec::new() };

    /// `middle` is where the part is, and `strides` is how many such passages are left of the journey.
    pub fn find(step: &Step, passage: &Passage, middle: Point3<f32>, strides: f32) -> Self {
        let (graph, mut found) = (&*step.graph, Self::FREE);
        // A vehicle stands on rays, so nothing touches it.
        let rise = (passage.motion(1.0) * middle - middle).y;
        let is_load = |it: &Collider| mass(graph, it.parent()).is_some() && !is_player(graph, it);
        if rise > GENTLE * step.seconds && passage.has_over(CLEARANCE, &is_load) {
            let slowing = BRAKING * graph.physics.gravity.norm();
            let speed = (GENTLE * GENTLE + 2.0 * slowing * rise * (strides - 1.0).max(0.0)).sqrt();
            found.share = (speed * step.seconds / rise).min(1.0);
        }
        passage.meetings(|it| {
            // A walker keeps its feet at any speed.
            let is_rider = it.normal.y > WALKABLE && graph[it.body].has_script::<Carrier>();
            let whole = it.closing * (1.0 - it.share);
            let slowing = BRAKING * (-graph.physics.gravity.dot(&it.normal)).max(0.0);
            let speed =
                (GENTLE * GENTLE + 2.0 * slowing * it.closing * (strides - 1.0).max(0.0)).sqrt();
            let bite =
                if it.gap > 0.002 || it.share > 0.0 { it.gap + FIRST_BITE } else { f32::INFINITY };
            let wanted =
                if is_rider { whole } else { whole.min(speed * step.seconds).min(bite.max(0.0)) };
            let is_jammed = it.gap < -JAMMED && !is_rider;
            let room =
                if is_jammed { Room::default() } else { passage.room(it.body, it.normal * wanted) };
            let is_short = is_jammed || room.metres < wanted * 0.999;
            let share = it.share + room.metres / it.closing;
            if (is_short || wanted < whole) && share <= found.share {
                (found.share, found.is_blocked) = (share, is_short);
            }
            if room.aside != Vector3::zeros() {
                found.squeezed.push((it.body, room.aside));
            }
        });
        found
    }
}
