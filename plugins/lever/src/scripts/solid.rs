//! A control whose part is solid. It stops at what is in its way, pushes light things aside, and
//! carries what lies on it.

use crate::{Felt, Travel, Tuning};
use fulcrum_bodies::{Passage, Room, drawn_pose, is_below, mass, pose, set_pose};
use fulcrum_protocol::{Carrier, Holdable, Step, prelude::*};

/// Kilograms. A heavier thing stops it, as a player does.
const HEAVIEST: f32 = 40.0;

/// Takes `travel`, which has just moved from the value `from`, back as far as it must, and moves
/// the things that go with it. `place` gives the part's local pose at a value.
pub(super) fn make_way(
    step: &mut Step,
    part: Handle<Node>,
    (travel, tuning): (&mut Travel, &Tuning),
    from: f32,
    place: impl Fn(&Graph, f32) -> Isometry3<f32>,
) -> Option<Felt> {
    let (graph, to) = (&*step.graph, travel.value());
    let at = |share: f32| place(graph, from + (to - from) * share);
    let passage =
        (to != from && *graph.physics.enabled).then(|| Passage::new(graph, part, &at))??;
    let is_light = |body| {
        mass(graph, body).is_some_and(|it| it <= HEAVIEST) && !graph[body].has_script::<Carrier>()
    };
    // Its own base is no obstacle, and nor is the vehicle that it is on.
    let mut share = passage
        .until_fixed(&|it| {
            !is_below(graph, it.parent(), step.node) && !is_below(graph, part, it.parent())
        })
        .unwrap_or(1.0);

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
        let room = if is_light(it.body) {
            passage.room(it.body, it.normal * wanted)
        } else {
            Room::default()
        };
        share = share.min(it.share + room.metres / it.closing);
        if is_light(it.body) {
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
