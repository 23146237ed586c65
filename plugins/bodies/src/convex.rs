//! A collider's shape at any pose, and its distance from another. The engine can only cast in
//! straight lines, and only against where things are now.

use crate::{Hit, Solid, cast::cast_shape, collides, local_pose, pose};
use fyrox::{
    core::{
        algebra::{Isometry3, Point3, Vector3},
        pool::Handle,
    },
    graph::SceneGraph,
    scene::{
        collider::{Collider, ColliderShape},
        graph::Graph,
        mesh::Mesh,
        node::Node,
    },
};
use rapier3d::parry::{query, shape as shapes};
use std::cell::RefCell;

/// Metres that a shape is shrunk by, and then rounded out again. Between shapes that just touch,
/// the direction of the gap would be noise.
const ROUNDING: f32 = 0.004;
/// Metres of a large box that are kept about the other shape. Single precision loses the rest.
const NEIGHBOURHOOD: f32 = 0.5;

#[derive(Clone, Copy, Debug)]
enum Core {
    Ball(shapes::Ball),
    Box(shapes::Cuboid),
    Capsule(shapes::Capsule),
    Cylinder(shapes::Cylinder),
    Cone(shapes::Cone),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Convex {
    core: Core,
    rounding: f32,
    pub pose: Isometry3<f32>,
    /// False for the box that stands in for a mesh.
    pub is_exact: bool,
}

/// The shortest way from one shape to another, in world space.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Gap {
    /// Metres, and negative where they overlap.
    pub distance: f32,
    /// On the first shape.
    pub point: Point3<f32>,
    /// Towards the second.
    pub normal: Vector3<f32>,
}

impl Convex {
    /// As the collider is at the start of the step. None for terrain, and for what has no volume.
    pub fn of(graph: &Graph, collider: &Collider) -> Option<Self> {
        let mut place = pose(graph, collider.parent()) * local_pose(graph, collider.handle());
        let round = |least: f32| ROUNDING.min(0.8 * least);
        let boxed = |half: Vector3<f32>| {
            let by = round(half.min());
            (Core::Box(shapes::Cuboid::new(half.add_scalar(-by).into())), by)
        };
        let mut is_exact = true;
        let (core, rounding) = match collider.shape() {
            ColliderShape::Cuboid(it) => boxed(it.half_extents.abs()),
            ColliderShape::Ball(it) => {
                let by = round(it.radius);
                (Core::Ball(shapes::Ball::new(it.radius - by)), by)
            }
            ColliderShape::Capsule(it) => {
                let by = round(it.radius);
                (
                    Core::Capsule(shapes::Capsule::new(
                        it.begin.into(),
                        it.end.into(),
                        it.radius - by,
                    )),
                    by,
                )
            }
            ColliderShape::Cylinder(it) => {
                let by = round(it.radius.min(it.half_height));
                (it.radius.min(it.half_height) > 0.0).then_some(())?;
                (Core::Cylinder(shapes::Cylinder::new(it.half_height - by, it.radius - by)), by)
            }
            ColliderShape::Cone(it) => {
                let by = round(it.radius.min(it.half_height));
                (Core::Cone(shapes::Cone::new(it.half_height - by, it.radius - by)), by)
            }
            _ => {
                let [low, high] = mesh_bounds(graph, collider, &place)?;
                place *= Isometry3::from(low.lerp(&high, 0.5));
                is_exact = false;
                boxed((high - low) / 2.0)
            }
        };
        Some(Self { core, rounding, pose: place, is_exact }).filter(|it| it.radius().is_finite())
    }

    /// The collider's own shape, unless that is a mesh.
    pub fn exact(graph: &Graph, collider: &Collider) -> Option<Self> {
        let is_mesh =
            matches!(collider.shape(), ColliderShape::Trimesh(_) | ColliderShape::Polyhedron(_));
        (!is_mesh).then(|| Self::of(graph, collider))?
    }

    pub fn moved(&self, by: &Isometry3<f32>) -> Self {
        Self { pose: by * self.pose, ..*self }
    }

    pub fn centre(&self) -> Point3<f32> {
        self.pose * Point3::from(Vector3::from(self.shape().compute_local_aabb().center()))
    }

    /// Metres from its centre to its furthest point, at most.
    pub fn radius(&self) -> f32 {
        self.shape().compute_local_aabb().half_extents().length() + self.rounding
    }

    /// None if they are further apart than `within`.
    pub fn gap(&self, other: &Self, within: f32) -> Option<Gap> {
        let other = other.trimmed(self, within)?;
        let own = self.trimmed(&other, within)?;
        let (rounding, between) = (own.rounding + other.rounding, own.pose.inv_mul(&other.pose));
        let origin = Isometry3::<f32>::identity().into();
        let contact =
            query::contact(&origin, own.shape(), &between.into(), other.shape(), within + rounding)
                .ok()??;
        let normal = own.pose * Vector3::from(contact.normal1);
        let point = own.pose * Point3::from(Vector3::from(contact.point1)) + normal * own.rounding;
        Some(Gap { distance: contact.dist - rounding, point, normal })
            .filter(|gap| (gap.distance + normal.sum()).is_finite())
    }

    /// Casts its core, which is a little smaller than it is, and so clears what it rests on.
    pub fn cast(&self, graph: &Graph, travel: Vector3<f32>, solid: Solid) -> Option<Hit> {
        cast_shape(graph, self.shape(), self.pose, travel, solid)
    }

    /// Whether it is in the collider by more than a scrape.
    pub fn is_in(&self, graph: &Graph, collider: &Collider, depth: f32) -> bool {
        match Self::exact(graph, collider) {
            Some(other) => self.gap(&other, 0.0).is_some_and(|gap| gap.distance < -depth),
            None => self
                .shrunk(depth)
                .cast(graph, Vector3::zeros(), &|it| it.handle() == collider.handle())
                .is_some(),
        }
    }

    /// Visits the solid colliders that may be within `margin` of it.
    pub fn for_each_near(&self, graph: &Graph, margin: f32, visit: impl FnMut(&Collider)) {
        let (bounds, visit) = (self.shape().compute_aabb(&self.pose.into()), RefCell::new(visit));
        let around = shapes::Cuboid::new(bounds.half_extents() + margin + self.rounding);
        let middle = Vector3::from(bounds.center());
        if (middle.sum() + margin).is_finite() {
            cast_shape(graph, &around, middle.into(), Vector3::zeros(), &|collider| {
                if !collider.is_sensor() {
                    visit.borrow_mut()(collider);
                }
                false
            });
        }
    }

    fn shape(&self) -> &dyn shapes::Shape {
        match &self.core {
            Core::Ball(it) => it,
            Core::Box(it) => it,
            Core::Capsule(it) => it,
            Core::Cylinder(it) => it,
            Core::Cone(it) => it,
        }
    }

    /// With a core that is up to `depth` below its surface.
    fn shrunk(mut self, depth: f32) -> Self {
        let by = (depth - self.rounding).max(0.0);
        let less = |size: &mut f32| *size = (*size - by).max(0.1 * *size);
        match &mut self.core {
            Core::Ball(it) => less(&mut it.radius),
            Core::Box(it) => (0..3).for_each(|axis| less(&mut it.half_extents[axis])),
            Core::Capsule(it) => less(&mut it.radius),
            Core::Cylinder(it) => [&mut it.radius, &mut it.half_height].into_iter().for_each(less),
            Core::Cone(it) => [&mut it.radius, &mut it.half_height].into_iter().for_each(less),
        }
        self
    }

    /// A box, cut down to the part that is near `other`.
    fn trimmed(&self, other: &Self, within: f32) -> Option<Self> {
        let Core::Box(whole) = self.core else { return Some(*self) };
        let near = other.shape().compute_aabb(&self.pose.inv_mul(&other.pose).into());
        let low = (near.mins - within - NEIGHBOURHOOD).max(-whole.half_extents);
        let high = (near.maxs + within + NEIGHBOURHOOD).min(whole.half_extents);
        low.cmple(high).all().then(|| Self {
            core: Core::Box(shapes::Cuboid::new((high - low) / 2.0)),
            pose: self.pose * Isometry3::from(Vector3::from((high + low) / 2.0)),
            ..*self
        })
    }
}

/// The corners of the box about a collider's meshes, in the frame at `place`.
fn mesh_bounds(
    graph: &Graph,
    collider: &Collider,
    place: &Isometry3<f32>,
) -> Option<[Vector3<f32>; 2]> {
    let sources = match collider.shape() {
        ColliderShape::Trimesh(shape) => &shape.sources[..],
        ColliderShape::Polyhedron(shape) => std::slice::from_ref(&shape.geometry_source),
        _ => return None,
    };
    let meshes =
        sources.iter().map(|it| it.0).filter(|&it: &Handle<Node>| graph.has_component::<Mesh>(it));
    crate::bounds::around(meshes.map(|mesh| &graph[mesh]), &place.inverse().to_homogeneous())
}

/// Whether a body is in something that `solid` picks, by more than `depth`, once it is moved `by`.
pub fn is_sunk(
    graph: &Graph,
    body: Handle<Node>,
    by: &Isometry3<f32>,
    depth: f32,
    solid: Solid,
) -> bool {
    colliders(graph, body).any(|own| {
        let mut is_sunk = false;
        if let Some(shape) = Convex::of(graph, own).map(|shape| shape.moved(by)) {
            shape.for_each_near(graph, 0.0, |other| {
                is_sunk = is_sunk
                    || collides(own, other) && solid(other) && shape.is_in(graph, other, depth);
            });
        }
        is_sunk
    })
}

/// A body's solid colliders.
pub(crate) fn colliders(graph: &Graph, body: Handle<Node>) -> impl Iterator<Item = &Collider> {
    let children = graph.try_get_node(body).map_or(&[][..], |body| body.children());
    let colliders = children.iter().filter_map(|&child| graph[child].cast::<Collider>());
    colliders.filter(|it| !it.is_sensor() && it.is_globally_enabled())
}
