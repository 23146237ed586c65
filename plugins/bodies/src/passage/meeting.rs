//! When one moving shape first meets another.

use crate::convex::{Convex, Gap};
use fyrox::{
    core::{
        algebra::{Isometry3, Point3, Vector3},
        pool::Handle,
    },
    scene::{collider::Collider, graph::Graph, node::Node},
};

/// Metres within which a loose body is touched. A walker hovers 5 mm above its ground.
pub(super) const TOUCH: f32 = 0.007;
/// Metres of overlap at which something fixed is met. Any less may be the seam between two floors.
pub(super) const SCRAPE: f32 = 0.004;
/// The most places at which one motion is looked at.
pub(super) const MOST_LOOKS: f32 = 48.0;

/// A pose, or a motion, at each share of a step from 0 to 1.
pub(super) type Motion<'a> = &'a dyn Fn(f32) -> Isometry3<f32>;

/// Where a part first touches a loose body that it moves towards.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Meeting {
    /// The loose body.
    pub body: Handle<Node>,
    /// The share of the motion that is over by then.
    pub share: f32,
    /// The direction in which it is pushed.
    pub normal: Vector3<f32>,
    /// Metres that the whole motion would go in that direction.
    pub closing: f32,
    /// Metres between them then, and negative if they overlap.
    pub gap: f32,
}

/// The first share at which `shape` is within `touch` of `other`, and moves towards it. None of its
/// points goes further than `span`.
pub(super) fn approach(
    shape: &Convex,
    motion: Motion,
    span: f32,
    other: &Convex,
    touch: f32,
) -> Option<Meeting> {
    if span <= 1e-7 || span.is_nan() {
        return None;
    }
    let mut share = 0.0f32;
    loop {
        let now = motion(share);
        let Gap { distance, point, normal } =
            shape.moved(&now).gap(other, span * (1.0 - share) + touch.max(0.0))?;
        if distance <= touch {
            let (own, nudge): (Point3<f32>, _) =
                (now.inverse_transform_point(&point), (0.05 / span).min(1.0));
            let velocity = (motion(share + nudge) * own - point) / nudge;
            let closing = velocity.dot(&normal);
            if closing > (0.1 * velocity.norm()).max(1e-6) {
                // The last look may have gone past the touch.
                let back = (-distance / closing).clamp(0.0, share);
                let (share, gap) = (share - back, distance + back * closing);
                return Some(Meeting { body: Handle::NONE, share, normal, closing, gap });
            }
        }
        if share == 1.0 {
            return None;
        }
        share = (share + ((distance - touch).max(TOUCH) / span).max(1.0 / MOST_LOOKS)).min(1.0);
    }
}

/// The same, for a straight motion towards a collider that only the engine knows the shape of.
pub(super) fn meet_mesh(
    graph: &Graph,
    shape: &Convex,
    travel: Vector3<f32>,
    mesh: &Collider,
) -> Option<Meeting> {
    let (way, slack) = (travel.try_normalize(1e-9)?, TOUCH + SCRAPE);
    let hit = shape.cast(graph, travel + way * slack, &|it| it.handle() == mesh.handle())?;
    let (normal, free) = (-hit.normal, (hit.distance - slack).max(0.0));
    let gap = (hit.distance - free) * way.dot(&normal) - SCRAPE;
    (way.dot(&normal) > 0.1).then(|| Meeting {
        body: Handle::NONE,
        share: free / travel.norm(),
        normal,
        closing: travel.dot(&normal),
        gap,
    })
}
