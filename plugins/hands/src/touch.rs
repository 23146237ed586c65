//! What a tracked hand is touching.

use crate::{
    hand::Hand,
    handhold::Handhold,
    holdable::{Holdable, Motion},
    reach::{is_cover, is_wall},
};
use fulcrum_bodies::{Shape, bounds, is_below, is_hidden, sweep};
use fulcrum_mechanism::prelude::*;
use fyrox::scene::collider::Collider;

/// Metres beyond a thing's reach that the real hand may be, while the solid one is stopped on it.
pub(crate) const OVERREACH: f32 = 0.15;
/// Metres beyond a handle's reach that the solid hand may be stopped, as by a wall that the handle is on.
const FINGERS: f32 = 0.05;
/// Metres from a climbable surface within which a hand takes it, and by which the real hand may be further on.
const CLIMBING_REACH: f32 = 0.12;
const CLIMBING_OVERREACH: f32 = 0.37;
/// Metres from a button's cap at which a fingertip presses it, and at which it has left it.
const PRESSING: f32 = 0.005;
const LEAVING: f32 = 0.012;
/// Metres from a button within which a fingertip is choosing that, so that the palm presses no other.
const CHOOSING: f32 = 0.06;

/// A holdable's own bodies never hide its handle.
pub(crate) fn is_own(
    graph: &Graph,
    body: Handle<Node>,
    node: Handle<Node>,
    holdable: &Holdable,
) -> bool {
    is_below(graph, body, holdable.part) || is_below(graph, body, node)
}

/// The real hand's middle, and the solid one's.
fn middles(hand: &Hand) -> [Point3<f32>; 2] {
    let real = hand.pose * Point3::origin();
    [real, hand.stopped_at.unwrap_or(real)]
}

pub(crate) fn touched(graph: &Graph, hand: &Hand) -> Option<Handle<Node>> {
    let [real, solid] = middles(hand);
    // The nearest that the palm touches, the nearest that the fingertip does, and the button nearest to that.
    let (mut by_palm, mut by_tip, mut chosen, mut has_climbable) = (None, None, None, false);
    let keep = |best: &mut Option<(f32, Handle<Node>)>, distance, node| {
        if best.is_none_or(|(least, _)| distance < least) {
            *best = Some((distance, node));
        }
    };
    for (node, holdable) in Holdable::all(graph) {
        if holdable.motion == Motion::Climb {
            has_climbable = true;
            continue;
        }
        let mut grip = holdable.grip_near(graph, solid);
        if holdable.motion == Motion::Carry && holdable.is_held() {
            let second = Handhold::nearest(graph, holdable.part, solid, true)
                .map(|it| it * Point3::origin());
            grip = second.filter(|it| (it - solid).norm() < (grip - solid).norm()).unwrap_or(grip);
        }
        let hides =
            |it: &Collider| is_cover(graph, it) && !is_own(graph, it.parent(), node, holdable);
        let is_open =
            || holdable.motion == Motion::Worn || !is_hidden(graph, solid, grip, node, &hides);
        let is_button = holdable.motion == Motion::Press;
        if let Some(tip) = hand.fingertip.filter(|_| is_button).map(|it| it + (solid - real)) {
            let distance = (tip - grip).norm();
            if distance < CHOOSING {
                keep(&mut chosen, distance, node);
            }
            if distance < holdable.reach.max(CHOOSING)
                && gap_to_cap(graph, holdable, tip) < PRESSING
                && is_open()
            {
                keep(&mut by_tip, distance, node);
            }
        }
        let distance = hand
            .pinch
            .into_iter()
            .fold((grip - real).norm(), |least, it| least.min((grip - it).norm()));
        // A big thing stops the hand itself.
        let slack = if holdable.motion == Motion::Carry { OVERREACH } else { FINGERS };
        let short = hand.pinch.into_iter().fold((grip - solid).norm(), |least, it| {
            least.min((grip - it - (solid - real)).norm())
        });
        let is_near = (distance <= holdable.reach
            && (short <= holdable.reach + slack || holdable.motion == Motion::Worn))
            || (short <= holdable.reach && distance <= holdable.reach + OVERREACH);
        // A bare hand presses only by its fingertip.
        if is_near && !(is_button && hand.pinch.is_some()) && is_open() {
            keep(&mut by_palm, distance, node);
        }
    }
    let is_other_button = |node| {
        Holdable::of(graph, node).is_some_and(|it| it.motion == Motion::Press)
            && chosen.is_some_and(|it| it.1 != node)
    };
    let nearest = by_tip.or(by_palm.filter(|it| !is_other_button(it.1))).map(|(_, node)| node);
    let climbable = || surface(graph, solid).filter(|_| (solid - real).norm() < CLIMBING_OVERREACH);
    nearest.or_else(|| Some(has_climbable.then(climbable)??.0))
}

/// Whether a hand that has pressed a button is still on it.
pub(crate) fn is_still_pressed(graph: &Graph, button: &Holdable, hand: &Hand) -> bool {
    let ([real, solid], cap, limit) =
        (middles(hand), button.handle_position(graph), button.reach * 1.3);
    // A finger that is pushed on through a button still rests on it.
    let by_tip = hand.fingertip.map(|it| it + (solid - real)).is_some_and(|tip| {
        (0..=4).any(|step| gap_to_cap(graph, button, tip.lerp(&solid, step as f32 / 4.0)) < LEAVING)
    });
    let distance = (cap - real).norm();
    let by_palm =
        distance <= limit || ((cap - solid).norm() <= limit && distance <= limit + OVERREACH);
    (by_tip && distance < 3.0 * OVERREACH) || (by_palm && hand.pinch.is_none())
}

/// Metres from `point` to the box about what is drawn of a button's cap.
fn gap_to_cap(graph: &Graph, button: &Holdable, point: Point3<f32>) -> f32 {
    let Ok(space) = graph.try_get_node(button.part).map(|it| it.global_transform()) else {
        return f32::INFINITY;
    };
    let on_box =
        space.try_inverse().and_then(|to_cap| {
            let [low, high] = bounds(graph, button.part, &to_cap)?;
            Some(space.transform_point(
                &to_cap.transform_point(&point).coords.sup(&low).inf(&high).into(),
            ))
        });
    on_box
        .map_or((button.handle_position(graph) - point).norm() - LEAVING, |it| (it - point).norm())
}

/// The climbable thing that a hand at `position` is on, and the place on it.
pub(crate) fn surface(graph: &Graph, position: Point3<f32>) -> Option<(Handle<Node>, Point3<f32>)> {
    let is_climbable = |it: &Collider| Holdable::climbable(graph, it.parent()).is_some();
    let hit = sweep(
        graph,
        Shape::Ball(CLIMBING_REACH),
        position.into(),
        Vector3::zeros(),
        &is_climbable,
    )?;
    let (node, _) = Holdable::climbable(graph, hit.body)?;
    let point = Some(hit.point)
        .filter(|it| (it - position).norm() <= CLIMBING_REACH + 0.01)
        .unwrap_or(position);
    let hides = |it: &Collider| is_wall(graph, it) && !is_climbable(it);
    (!is_hidden(graph, position, point, node, &hides)).then_some((node, point))
}
