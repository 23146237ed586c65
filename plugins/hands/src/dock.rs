//! Places where a carried thing fits: sockets, threaded holes and bolt heads.

use crate::reach::is_cover;
use fulcrum_bodies::{is_hidden, pose};
use fulcrum_mechanism::prelude::*;

/// What a carried thing is, as docks see it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fit {
    /// A designer's word for it, such as "fuse" or "wrench".
    pub kind: String,
    /// Which shape of that kind it is, such as a screw's thread.
    pub key: String,
}

/// A component of any script that carried things fit into. A thing's origin goes to the seat's.
#[derive(Clone, Debug, Default)]
#[doc(alias = "snap zone", alias = "socket interactor")]
pub struct Dock {
    /// The node that a thing lines up with. While unassigned, the dock is closed.
    pub seat: Handle<Node>,
    /// The kinds that it takes. Empty means all.
    pub kinds: Vec<String>,
    /// The key that a thing must have, or several with `|` between them. Empty means any.
    pub key: String,
    /// Whether the thing turns about the seat's +Z. It then goes in while held, once it is lined
    /// up. Otherwise it snaps in when it is let go.
    pub is_round: bool,
    /// Metres by which a thing may miss the seat.
    pub distance: f32,
    /// Degrees by which a thing's +Z may miss a round seat's.
    pub angle: f32,
    /// The node of the script that is in it.
    pub occupant: Handle<Node>,
}

impl Dock {
    /// The dock of the script on `node`.
    pub fn of_mut(graph: &mut Graph, node: Handle<Node>) -> Option<&mut Self> {
        graph.try_get_node_mut(node).ok()?.try_get_script_component_mut()
    }

    /// Every empty dock that would take a thing with this `fit`.
    pub fn open_to<'a>(
        graph: &'a Graph,
        fit: &'a Fit,
    ) -> impl Iterator<Item = (Handle<Node>, &'a Self)> {
        graph
            .pair_iter()
            .filter(|(_, node)| node.is_globally_enabled())
            .filter_map(|(handle, node)| Some((handle, node.try_get_script_component::<Self>()?)))
            .filter(|(_, dock)| {
                graph.is_valid_handle(dock.seat) && !dock.is_filled(graph) && dock.takes(fit)
            })
    }

    /// The nearest dock of one sort that a thing at `place` is close enough to, with no cover between.
    pub fn nearest(
        graph: &Graph,
        fit: &Fit,
        place: &Isometry3<f32>,
        is_round: bool,
    ) -> Option<Handle<Node>> {
        Self::open_to(graph, fit)
            .filter(|(_, dock)| dock.is_round == is_round)
            .filter_map(|(node, dock)| Some((node, dock.miss(graph, place)?, dock)))
            .filter(|(.., dock)| !dock.is_covered(graph, place * Point3::origin()))
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .map(|(node, ..)| node)
    }

    /// Whether something solid is between its seat and `point`.
    pub fn is_covered(&self, graph: &Graph, point: Point3<f32>) -> bool {
        let seat = pose(graph, self.seat) * Point3::origin();
        // A thing that is pressed on a cover has sunk into it a little.
        let from = point + (point - seat).try_normalize(1e-6).unwrap_or_default() * 0.015;
        is_hidden(graph, from, seat, self.seat, &|it| is_cover(graph, it))
    }

    /// Whether something is in it.
    pub fn is_filled(&self, graph: &Graph) -> bool {
        graph.is_valid_handle(self.occupant)
    }

    /// The seated pose that needs the least turning from `place`.
    pub fn seated(&self, graph: &Graph, place: &Isometry3<f32>) -> Isometry3<f32> {
        let seat = pose(graph, self.seat);
        if !self.is_round {
            return seat;
        }
        let relative = seat.rotation.inverse() * place.rotation;
        seat * UnitQuaternion::from_scaled_axis(Vector3::z() * 2.0 * relative.k.atan2(relative.w))
    }

    fn takes(&self, fit: &Fit) -> bool {
        let is_kind = |kind: &String| kind.trim().eq_ignore_ascii_case(fit.kind.trim());
        (self.kinds.is_empty() || self.kinds.iter().any(is_kind))
            && (self.key.is_empty() || self.key.split('|').any(|key| key == fit.key))
    }

    fn miss(&self, graph: &Graph, place: &Isometry3<f32>) -> Option<f32> {
        let relative = pose(graph, self.seat).inv_mul(place);
        let is_lined_up =
            !self.is_round || (relative * Vector3::z()).z >= self.angle.to_radians().cos();
        Some(relative.translation.vector.norm())
            .filter(|&miss| miss <= self.distance && is_lined_up)
    }
}
