//! A control whose part is solid. It stops at what is in its way, pushes light things aside, and
//! carries what lies on it.

use crate::{Felt, Travel, Tuning};
use fulcrum_bodies::{Passage, Room, drawn_pose, is_below, mass, pose, set_pose};
use fulcrum_protocol::{Carrier, Holdable, Step, prelude::*};
use fyrox::scene::collider::Collider;

/// Kilograms. A heavier thing stops it, as a player does.
const HEAVIEST: f32 = 40.0;

/// What a control knows of its part's surroundings.
#[derive(Clone, Debug, Default)]
pub(super) struct Solid {
    /// The colliders that the part was modelled into, which never stop it.
    embedded: Option<Vec<Handle<Node>>>,
    /// The value that it starts at.
    start: f32,
    /// Whether it nudges back the player who pulls it. A drawer is pulled straight at them.
    nudges_holder: bool,
}

impl Solid {
    pub fn new(start: f32, nudges_holder: bool) -> Self {
        Self { embedded: None, start, nudges_holder }
    }

    /// Takes `travel`, which has just moved from the value `from`, back as far as it must, and moves
    /// the things that go with it. `place` gives the part's local pose at a value.
    pub fn make_way(
        &mut self,
        step: &mut Step,
        holdable: &Holdable,
        (travel, tuning): (&mut Travel, &Tuning),
        from: f32,
        place: impl Fn(&Graph, f32) -> Isometry3<f32>,
    ) -> Option<Felt> {
        let (graph, part, to) = (&*step.graph, holdable.part, travel.value());
        let at = |share: f32| place(graph, from + (to - from) * share);
        let passage =
            (to != from && *graph.physics.enabled).then(|| Passage::new(graph, part, &at))??;
        let embedded =
            self.embedded.get_or_insert_with(|| passage.scraped_at(place(graph, self.start)));
        let is_light = |body| {
            mass(graph, body).is_some_and(|it| it <= HEAVIEST)
                && !graph[body].has_script::<Carrier>()
        };
        let gives_way = |body| {
            is_light(body)
                || (self.nudges_holder && holdable.holds.iter().any(|it| it.hand.owner == body))
        };
        // Its own base is no obstacle, and nor is the vehicle that it is on.
        let is_obstacle = |it: &Collider| {
            !is_below(graph, it.parent(), step.node)
                && !is_below(graph, part, it.parent())
                && !embedded.contains(&it.handle())
        };
        let mut share = passage.until_fixed(&is_obstacle).unwrap_or(1.0);

        let carry = |share: f32| passage.motion(share) * passage.motion(0.0).inverse();
        let mut riders = Vec::new();
        passage.riders(|body| {
            let middle = pose(graph, body) * Point3::origin();
            let way = carry(share) * middle - middle;
            let is_free = || {
                let room = passage.room(body, way);
                room.metres >= way.norm() * 0.999 && room.aside == Vector3::zeros()
            };
            let is_in_hand = Holdable::of(graph, body).is_some_and(Holdable::is_held);
            if is_light(body) && !is_in_hand && !riders.contains(&body) && is_free() {
                riders.push(body);
            }
        });
        let mut pushed = Vec::new();
        passage.meetings(|it| {
            if riders.contains(&it.body) || is_below(graph, part, it.body) {
                return;
            }
            let wanted = it.closing * (1.0 - it.share);
            let room = if gives_way(it.body) {
                passage.room(it.body, it.normal * wanted)
            } else {
                Room::default()
            };
            share = share.min(it.share + room.metres / it.closing);
            if gives_way(it.body) {
                pushed.push((it, room.aside));
            }
        });
        let share = if share > 0.999 { 1.0 } else { share };

        // A shove gives nothing any speed, so nothing is flung, however hard the control is snatched.
        let mut moves: Vec<_> = riders.into_iter().map(|body| (body, carry(share))).collect();
        pushed.sort_by(|a, b| a.0.share.total_cmp(&b.0.share));
        for (it, aside) in pushed {
            let depth = it.closing * (share - it.share) - it.gap.max(0.0);
            if depth > 0.0 && moves.iter().all(|(body, _)| *body != it.body) {
                moves.push((it.body, (it.normal * depth + aside).into()));
            }
        }
        for (body, by) in moves {
            set_pose(step.graph, body, by * drawn_pose(step.graph, body));
        }
        (share < 1.0).then(|| travel.obstruct(tuning, from + (to - from) * share))?
    }
}
