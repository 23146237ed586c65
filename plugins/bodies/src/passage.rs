//! What is in the way of a part that a script moves, such as a door. Physics would let that pass
//! through walls, and press whatever it meets into them.

mod meeting;
mod row;

pub use meeting::Meeting;
pub use row::Room;

use crate::{
    Solid, collides,
    convex::{Convex, colliders},
    is_below, local_pose, mass, parent_transform, rigid_part,
};
use fyrox::{
    core::{
        algebra::{Isometry3, Matrix4, Vector3},
        pool::Handle,
    },
    graph::SceneGraph,
    scene::{collider::Collider, graph::Graph, node::Node},
};
use meeting::{MOST_LOOKS, Motion, SCRAPE, TOUCH, approach, meet_mesh};
use row::Row;

/// How many bodies are followed behind one that is pushed, and up a stack.
const LARGEST_HEAP: u32 = 100;
const TALLEST_STACK: u32 = 8;

/// A part's motion in one step. The part is every collider at or below a node that is not loose.
pub struct Passage<'a> {
    graph: &'a Graph,
    part: Handle<Node>,
    place: Motion<'a>,
    /// These go before and after a local pose, to make the world's motion since the step began.
    spaces: [Matrix4<f32>; 2],
}

impl<'a> Passage<'a> {
    /// `place` gives the part's pose in its parent's space, at each share of the motion.
    pub fn new(graph: &'a Graph, part: Handle<Node>, place: Motion<'a>) -> Option<Self> {
        let node = graph.try_get_node(part).ok()?;
        let mut is_solid = false;
        for_each_collider(graph, part, &mut |_| is_solid = true);
        let to_node = is_solid.then(|| node.global_transform().try_inverse())??;
        let rest =
            local_pose(graph, part).inverse().to_homogeneous() * node.local_transform().matrix();
        Some(Self { graph, part, place, spaces: [parent_transform(graph, part), rest * to_node] })
    }

    /// What takes the part from where it began the step to where it is at `share`, in world space.
    pub fn motion(&self, share: f32) -> Isometry3<f32> {
        rigid_part(&(self.spaces[0] * (self.place)(share).to_homogeneous() * self.spaces[1]))
    }

    /// Visits each meeting with a loose body.
    pub fn meetings(&self, mut visit: impl FnMut(Meeting)) {
        let (graph, motion) = (self.graph, |share| self.motion(share));
        self.for_each_pair(|own, shape, span, other| {
            let Some(loose) = mass(graph, other.parent()).and_then(|_| Convex::of(graph, other))
            else {
                return;
            };
            let meeting = if shape.is_exact {
                approach(shape, &motion, span, &loose, TOUCH)
            } else {
                // A mesh may be hollow, so the loose body is cast at it instead.
                let travel = motion(1.0) * loose.centre() - motion(0.0) * loose.centre();
                meet_mesh(graph, &loose.moved(&motion(0.0).inverse()), -travel, own)
                    .map(|it| Meeting { normal: -it.normal, ..it })
            };
            meeting.into_iter().for_each(|it| visit(Meeting { body: other.parent(), ..it }));
        });
    }

    /// Visits the loose bodies that lie on the part, perhaps more than once each.
    pub fn riders(&self, mut visit: impl FnMut(Handle<Node>)) {
        let graph = self.graph;
        self.for_each_pair(|own, shape, _, other| {
            if lies_on(graph, other, own, shape.is_exact.then_some(shape)) {
                visit(other.parent());
                self.stack(other.parent(), TALLEST_STACK, &mut visit);
            }
        });
    }

    /// The colliders that the part would scrape, at a pose in its parent's space.
    pub fn scraped_at(&self, place: Isometry3<f32>) -> Vec<Handle<Node>> {
        let (mut scraped, there) = (Vec::new(), Passage { place: &|_| place, ..*self });
        there.for_each_pair(|_, shape, _, other| {
            if shape.moved(&there.motion(0.0)).is_in(self.graph, other, 0.8 * SCRAPE) {
                scraped.push(other.handle());
            }
        });
        scraped
    }

    /// Whether something that `picks` is up to `metres` over the part, as a vehicle's body is on its springs.
    pub fn has_over(&self, metres: f32, picks: Solid) -> bool {
        let mut has = false;
        for_each_collider(self.graph, self.part, &mut |own| {
            let is_picked = |it: &Collider| !it.is_sensor() && collides(own, it) && picks(it);
            let above = Convex::of(self.graph, own)
                .and_then(|it| it.cast(self.graph, Vector3::y() * metres, &is_picked));
            has |= above.is_some_and(|hit| hit.normal.y < -0.7);
        });
        has
    }

    /// The share of the motion that is free of the fixed things that `solid` picks, unless all is.
    /// What the part is in already does not stop it.
    pub fn until_fixed(&self, solid: Solid) -> Option<f32> {
        let (graph, motion, mut first) = (self.graph, |share| self.motion(share), None::<f32>);
        self.for_each_pair(|_, shape, span, other| {
            if mass(graph, other.parent()).is_some() || !solid(other) {
                return;
            }
            let is_in = |share, depth| shape.moved(&motion(share)).is_in(graph, other, depth);
            let looks = (span / 0.02).ceil().clamp(1.0, MOST_LOOKS);
            let Some(look) = (1..=looks as u32).find(|&look| is_in(look as f32 / looks, SCRAPE))
            else {
                return;
            };
            if is_in(0.0, 2.0 * SCRAPE) {
                return;
            }
            let (mut free, mut stuck) = ((look - 1) as f32 / looks, look as f32 / looks);
            // One that has come to scrape may always draw back.
            if look == 1 && is_in(0.0, SCRAPE) && !is_in(stuck, 1.5 * SCRAPE) {
                return;
            }
            for _ in 0..6 {
                let middle = (free + stuck) / 2.0;
                *(if is_in(middle, SCRAPE) { &mut stuck } else { &mut free }) = middle;
            }
            first = Some(first.map_or(free, |first| first.min(free)));
        });
        first
    }

    /// How far a loose body can be pushed along `travel`, with whatever is behind it, before
    /// something fixed stops it.
    pub fn room(&self, body: Handle<Node>, travel: Vector3<f32>) -> Room {
        let row =
            Row { graph: self.graph, is_part: &|it| self.has(it), budget: LARGEST_HEAP.into() };
        row.room([body, Handle::NONE], travel)
    }

    fn stack(&self, body: Handle<Node>, row: u32, visit: &mut dyn FnMut(Handle<Node>)) {
        for own in colliders(self.graph, body).filter(|_| row > 0) {
            let Some(shape) = Convex::of(self.graph, own) else { continue };
            shape.for_each_near(self.graph, TOUCH, |other| {
                if collides(own, other) && lies_on(self.graph, other, own, Some(&shape)) {
                    visit(other.parent());
                    self.stack(other.parent(), row - 1, visit);
                }
            });
        }
    }

    fn has(&self, collider: &Collider) -> bool {
        is_below(self.graph, collider.parent(), self.part)
            && mass(self.graph, collider.parent()).is_none()
    }

    /// Visits each of the part's colliders, with its shape and the metres that that goes, and each
    /// other collider that it comes near.
    fn for_each_pair(&self, mut visit: impl FnMut(&Collider, &Convex, f32, &Collider)) {
        let places = [0.0, 0.25, 0.5, 0.75, 1.0].map(|share| self.motion(share));
        for_each_collider(self.graph, self.part, &mut |own| {
            let Some(shape) = Convex::of(self.graph, own) else { return };
            let (centre, radius) = (shape.centre(), shape.radius());
            let length = |pair: &[Isometry3<f32>]| {
                let turn = crate::native::angle_between(&pair[0].rotation, &pair[1].rotation);
                (pair[1] * centre - pair[0] * centre).norm() + turn * radius
            };
            let span: f32 = places.windows(2).map(length).sum();
            shape.moved(&places[2]).for_each_near(self.graph, span / 2.0 + 2.0 * TOUCH, |other| {
                if collides(own, other) && !self.has(other) {
                    visit(own, &shape, span, other);
                }
            });
        });
    }
}

fn for_each_collider(graph: &Graph, node: Handle<Node>, visit: &mut dyn FnMut(&Collider)) {
    if mass(graph, node).is_none() {
        colliders(graph, node).for_each(&mut *visit);
        graph[node].children().iter().for_each(|&child| for_each_collider(graph, child, visit));
    }
}

/// Whether `upper` is loose, and lies on `lower` at a slope that friction would hold it on.
fn lies_on(graph: &Graph, upper: &Collider, lower: &Collider, shape: Option<&Convex>) -> bool {
    let Some(loose) = mass(graph, upper.parent()).and_then(|_| Convex::of(graph, upper)) else {
        return false;
    };
    let up = -graph.physics.gravity.try_normalize(1e-6).unwrap_or_default();
    let normal = match shape {
        Some(shape) => shape.gap(&loose, TOUCH).map(|gap| gap.normal),
        None => meet_mesh(graph, &loose, -up * 1e-3, lower).map(|it| -it.normal),
    };
    normal.is_some_and(|normal| normal.dot(&up) > 0.78)
}
