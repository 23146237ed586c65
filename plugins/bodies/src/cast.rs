//! Casts that find the nearest solid thing. The engine's own report sensors, ignore the body
//! that they are told to exclude, and pass their filter flags to Rapier one bit out.

use crate::{capsule::Capsule, hit::Hit, local_pose, pose};
use fyrox::{
    core::{
        algebra::{Isometry3, Point3, Translation3, Vector3},
        pool::Handle,
    },
    graph::SceneGraph,
    scene::{
        collider::{Collider, ColliderShape, InteractionGroups},
        graph::{
            Graph,
            physics::{Intersection, QueryFilter, QueryResultsStorage, RayCastOptions},
        },
        node::Node,
    },
};
use rapier3d::parry::shape as shapes;
use std::{cell::Cell, cmp::Ordering};

/// Chooses the colliders that a cast can hit. A collider's body is its `parent()`.
pub type Solid<'a> = &'a dyn Fn(&Collider) -> bool;

/// A shape to sweep, centred on its pose.
#[derive(Clone, Copy, Debug)]
pub enum Shape {
    /// A ball of this radius.
    Ball(f32),
    /// A capsule along Y.
    Capsule {
        /// From tip to tip.
        height: f32,
        /// Of its ends and its waist.
        radius: f32,
    },
    /// A box of these full sizes.
    Box(Vector3<f32>),
}

struct Nearest<'a> {
    graph: &'a Graph,
    solid: Solid<'a>,
    hit: Option<Hit>,
}

impl QueryResultsStorage for Nearest<'_> {
    fn push(&mut self, found: Intersection) -> bool {
        if self.hit.is_none_or(|hit| found.toi < hit.distance)
            && let Ok(collider) = self.graph.try_get(found.collider)
            && !collider.is_sensor()
            && (self.solid)(collider)
        {
            let (point, normal, distance) = (found.position, found.normal, found.toi);
            self.hit = Some(Hit { body: collider.parent(), point, normal, distance });
        }
        true
    }

    fn clear(&mut self) {}

    fn sort_intersections_by<C: FnMut(&Intersection, &Intersection) -> Ordering>(&mut self, _: C) {}
}

/// The nearest thing between `from` and `from + travel`.
pub fn ray(graph: &Graph, from: Point3<f32>, travel: Vector3<f32>, solid: Solid) -> Option<Hit> {
    if !(from.coords.sum() + travel.norm()).is_finite() {
        return None;
    }
    let options = RayCastOptions {
        ray_origin: from,
        ray_direction: travel.try_normalize(1e-9)?,
        max_len: travel.norm(),
        groups: InteractionGroups::default(),
        sort_results: false,
    };
    let mut nearest = Nearest { graph, solid, hit: None };
    graph.physics.cast_ray(options, &mut nearest);
    nearest.hit
}

/// The first thing that `shape` meets as it moves by `travel`. Something that it already overlaps
/// counts only if it would move further in. With no travel, any overlap counts.
pub fn sweep(
    graph: &Graph,
    shape: Shape,
    from: Isometry3<f32>,
    travel: Vector3<f32>,
    solid: Solid,
) -> Option<Hit> {
    if !(from.translation.vector.sum() + travel.norm()).is_finite() {
        return None;
    }
    let capsule = match shape {
        Shape::Ball(radius) => Some(Capsule { centre: from, half_length: 0.0, radius }),
        Shape::Capsule { height, radius } => {
            Some(Capsule { centre: from, half_length: (height / 2.0 - radius).max(0.0), radius })
        }
        Shape::Box(_) => None,
    };
    // The engine finds what is near the path. Boxes are then swept against here, exactly.
    let on_box = Cell::new(None::<Hit>);
    let is_for_engine = |collider: &Collider| match (collider.shape(), capsule) {
        _ if collider.is_sensor() || !solid(collider) => false,
        (ColliderShape::Cuboid(cuboid), Some(capsule)) => {
            let place = pose(graph, collider.parent()) * local_pose(graph, collider.handle());
            let hit = capsule
                .sweep_to_box(travel, &place, cuboid.half_extents)
                .map(|hit| Hit { body: collider.parent(), ..hit });
            on_box.set(nearer(on_box.get(), hit));
            false
        }
        _ => true,
    };
    // Its own sweeps sometimes give up short of the contact. They are taken up again from there.
    let (direction, mut done, mut hit) =
        (travel.try_normalize(1e-9).unwrap_or_default(), 0.0, None);
    for _ in 0..4 {
        hit = engine_sweep(
            graph,
            shape,
            Translation3::from(direction * done) * from,
            travel - direction * done,
            &is_for_engine,
        );
        let (Some(hit), Some(capsule)) = (&mut hit, capsule) else { break };
        let is_stuck = hit.distance == 0.0;
        hit.distance += done;
        done = hit.distance;
        if is_stuck || capsule.gap_to(hit.point - direction * done) < 0.002 {
            break;
        }
    }
    nearer(on_box.get(), hit)
}

fn nearer(a: Option<Hit>, b: Option<Hit>) -> Option<Hit> {
    a.into_iter().chain(b).min_by(|a, b| a.distance.total_cmp(&b.distance))
}

fn engine_sweep(
    graph: &Graph,
    shape: Shape,
    from: Isometry3<f32>,
    travel: Vector3<f32>,
    solid: Solid,
) -> Option<Hit> {
    let cast = |shape: &dyn shapes::Shape| cast_shape(graph, shape, from, travel, solid);
    match shape {
        Shape::Ball(radius) => cast(&shapes::Ball::new(radius)),
        Shape::Capsule { height, radius } => {
            cast(&shapes::Capsule::new_y((height / 2.0 - radius).max(0.0), radius))
        }
        Shape::Box(size) => cast(&shapes::Cuboid::new((size / 2.0).into())),
    }
}

/// As [`sweep`], for a cylinder along Y, such as a wheel. It is exact only against small things.
pub fn sweep_cylinder(
    graph: &Graph,
    (height, radius): (f32, f32),
    from: Isometry3<f32>,
    travel: Vector3<f32>,
    solid: Solid,
) -> Option<Hit> {
    (height.min(radius) > 0.0 && (from.translation.vector.sum() + travel.norm()).is_finite())
        .then_some(())?;
    let cylinder = shapes::Cylinder::new(height / 2.0, radius);
    cast_shape(graph, &cylinder, from, travel, &|it| !it.is_sensor() && solid(it))
}

pub(crate) fn cast_shape(
    graph: &Graph,
    shape: &dyn shapes::Shape,
    from: Isometry3<f32>,
    travel: Vector3<f32>,
    solid: Solid,
) -> Option<Hit> {
    let direction = travel.try_normalize(1e-9);
    let predicate = |_, collider: &Collider| solid(collider);
    let (collider, impact) = graph.physics.cast_shape(
        graph,
        shape,
        &from,
        &direction.unwrap_or_else(Vector3::y),
        travel.norm().max(1e-6),
        direction.is_none(),
        QueryFilter { predicate: Some(&predicate), ..Default::default() },
    )?;
    let normal = Some(*impact.normal1).filter(|normal| normal.sum().is_finite());
    Some(Hit {
        body: graph.try_get_node(collider).ok()?.parent(),
        point: impact.witness1,
        normal: normal.unwrap_or_default(),
        distance: impact.toi,
    })
}

/// Whether two colliders are on different bodies, and their groups let them touch.
pub fn collides(a: &Collider, b: &Collider) -> bool {
    let meet = |own: InteractionGroups, other: InteractionGroups| {
        own.memberships.0 & other.filter.0 != 0 && other.memberships.0 & own.filter.0 != 0
    };
    a.parent() != b.parent()
        && meet(a.collision_groups(), b.collision_groups())
        && meet(a.solver_groups(), b.solver_groups())
}

/// The things that a body touched in the last step, each with the normal that points out of it.
pub fn touching(
    graph: &Graph,
    body: Handle<Node>,
) -> impl Iterator<Item = (Handle<Node>, Vector3<f32>)> {
    let children = graph.try_get_node(body).map_or(&[][..], |body| body.children());
    let colliders =
        children.iter().filter_map(|&child| graph.try_get_of_type::<Collider>(child).ok());
    let manifolds = colliders
        .flat_map(|collider| collider.active_contacts(&graph.physics))
        .flat_map(|pair| pair.manifolds);
    manifolds.filter(|manifold| manifold.points.iter().any(|point| point.dist < 0.003)).map(
        move |manifold| {
            let (first, second) = (manifold.rigid_body1.to_base(), manifold.rigid_body2.to_base());
            if first == body { (second, -manifold.normal) } else { (first, manifold.normal) }
        },
    )
}
