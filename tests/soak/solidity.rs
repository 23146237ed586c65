//! The world stays solid: no hand holds through a wall, nothing stays inside a solid, and nothing
//! gains speed from nowhere.

use fulcrum_bodies::{centre, collides, is_below, is_sunk, mass, pose, ray};
use fulcrum_climbing::Climber;
use fulcrum_player::Player;
use fulcrum_protocol::{Holdable, Motion, is_wall, prelude::*, require};
use fyrox::{fxhash::FxHashMap, scene::collider::Collider};

/// Seconds that a fault may last.
const MOMENT: f32 = 0.8;
/// Metres of overlap that count as being inside.
const DEPTH: f32 = 0.04;
/// Metres a second that a step may add unexplained: a jump, or a push by a hand.
const NUDGE: f32 = 6.0;

#[derive(Clone, Copy)]
struct Moving {
    place: Point3<f32>,
    speed: f32,
    spin: f32,
    /// Whether a hand or a way of moving gives it its speed.
    is_driven: bool,
}

#[derive(Default)]
pub struct Solidity {
    faults: FxHashMap<(Handle<Node>, &'static str), f32>,
    bodies: FxHashMap<Handle<Node>, Moving>,
}

impl Solidity {
    /// Call it after every step, which was `seconds` long.
    pub fn check(&mut self, graph: &Graph, seconds: f32) -> Result<(), String> {
        let (player, _) = graph.find_first_by_script::<Player>(graph.get_root()).unwrap();
        let eyes =
            pose(graph, *graph[player].try_get_script::<Player>().unwrap().head) * Point3::origin();
        let held: Vec<_> = Holdable::all(graph)
            .filter(|(_, it)| it.is_held() && it.holds.iter().all(|hold| !hold.hand.has_tool))
            .collect();
        let cut_off = held.iter().filter(|(node, it)| is_cut_off(graph, player, eyes, *node, it));
        let mut faults: Vec<_> =
            cut_off.map(|(node, _)| (*node, "is held through a wall")).collect();

        let is_climbing =
            graph.linear_iter().any(|it| it.try_get_script().is_some_and(Climber::is_climbing));
        let is_aloft = is_climbing || graph[player].try_get_script().is_some_and(Player::is_flying);
        let before = std::mem::take(&mut self.bodies);
        for (node, body) in
            graph.pair_iter().filter_map(|(node, it)| Some((node, it.cast::<RigidBody>()?)))
        {
            if body.body_type() == RigidBodyType::Static || !body.is_globally_enabled() {
                continue;
            }
            let is_driven =
                held.iter().any(|(_, it)| it.part == node) || (node == player && is_aloft);
            let now = Moving {
                place: centre(graph, node),
                speed: body.lin_vel().norm(),
                spin: body.ang_vel().norm(),
                is_driven,
            };
            self.bodies.insert(node, now);
            if mass(graph, node).is_none() {
                continue;
            }
            let is_fixed = |it: &Collider| mass(graph, it.parent()).is_none();
            if !body.is_sleeping() && is_sunk(graph, node, &Isometry3::identity(), DEPTH, &is_fixed)
            {
                faults.push((node, "is inside a solid"));
            }
            if let Some(was) = before.get(&node).filter(|was| !was.is_driven && !is_driven) {
                // A blow gives at most twice the speed of what strikes it, and a hand may strike with anything.
                let near = before.iter().filter(|(other, it)| {
                    **other != node && (it.place - now.place).norm() < 4.0 + it.speed * seconds
                });
                let blow = near
                    .map(|(_, it)| it.speed + it.spin * 0.5 + if it.is_driven { 20.0 } else { 0.0 })
                    .fold(0.0, f32::max);
                let most = was.speed + was.spin * 0.5 + 9.81 * seconds + 2.0 * blow + NUDGE;
                require(
                    now.speed <= most,
                    format_args!(
                        "'{}' has gone from {} to {} m/s",
                        body.name(),
                        was.speed,
                        now.speed
                    ),
                )?;
            }
        }

        self.faults.retain(|fault, _| faults.contains(fault));
        faults.into_iter().try_for_each(|(node, fault)| {
            let lasted = self.faults.entry((node, fault)).or_default();
            *lasted += seconds;
            require(
                *lasted < MOMENT,
                format_args!(
                    "'{}' {fault}, at {:?}",
                    graph[node].name(),
                    graph[node].global_position()
                ),
            )
        })
    }
}

/// Whether no point within a forearm of the handle, and open to it, can be seen from the body.
fn is_cut_off(
    graph: &Graph,
    player: Handle<Node>,
    eyes: Point3<f32>,
    node: Handle<Node>,
    held: &Holdable,
) -> bool {
    if matches!(held.motion, Motion::Worn | Motion::Climb) {
        return false;
    }
    let body =
        graph[player].children().iter().find_map(|&it| graph[it].cast::<Collider>()).unwrap();
    let is_own = |it: &Collider| {
        is_below(graph, it.parent(), node) || is_below(graph, it.parent(), held.part)
    };
    let solid = |it: &Collider| is_wall(graph, it) && collides(body, it) && !is_own(it);
    let is_open = |from: Point3<f32>, to: Point3<f32>| {
        ray(graph, from, (to - from).cap_magnitude(((to - from).norm() - 0.03).max(0.0)), &solid)
            .is_none()
    };
    let (handle, feet) = (held.grip_near(graph, eyes), pose(graph, player) * Point3::origin());
    let mut elbows = (0..125)
        .map(|it| handle + Vector3::new(it % 5 - 2, it / 5 % 5 - 2, it / 25 - 2).cast() * 0.2);
    let is_seen = |point| {
        [eyes, feet + Vector3::y() * 1.3, feet + Vector3::y() * 0.7]
            .into_iter()
            .any(|from| is_open(from, point))
    };
    !is_seen(handle) && !elbows.any(|elbow| is_open(elbow, handle) && is_seen(elbow))
}
