//! Where a designer has said that a thing is held.

use fulcrum_bodies::pose;
use fulcrum_mechanism::prelude::*;

/// A component of a script on a node below a holdable's part. The node's frame is that of the fist
/// which holds there: +Z is out of the knuckles, and +Y is towards the thumb, for either hand.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
#[doc(alias = "grab point", alias = "attach transform")]
pub struct Handhold {
    /// Metres along its Y, about its origin, within which a hand may be.
    pub length: f32,
    /// Whether it is for a hand that joins another.
    pub is_second: bool,
}

impl Handhold {
    /// The fist's pose on the handhold at or below `part` that is nearest to `point`, in world space.
    pub fn nearest(
        graph: &Graph,
        part: Handle<Node>,
        point: Point3<f32>,
        is_second: bool,
    ) -> Option<Isometry3<f32>> {
        let node = graph.try_get_node(part).ok().filter(|node| node.is_enabled())?;
        let own = node
            .try_get_script_component::<Self>()
            .filter(|it| it.is_second == is_second)
            .map(|it| {
                let (frame, half) = (pose(graph, part), it.length.abs() / 2.0);
                frame
                    * Isometry3::translation(
                        0.0,
                        frame.inverse_transform_point(&point).y.max(-half).min(half),
                        0.0,
                    )
            });
        let below = node
            .children()
            .iter()
            .filter_map(|&child| Self::nearest(graph, child, point, is_second));
        let distance = |pose: &Isometry3<f32>| (pose * Point3::origin() - point).norm();
        below.chain(own).min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }
}
