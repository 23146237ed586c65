//! The nodes that show the player their hands and their aim. Nothing here feeds the simulation.

use super::arc::Arc;
use fulcrum_bodies::{drawn_pose, set_local_pose};
use fulcrum_protocol::{Side, prelude::*};
use fyrox::scene::mesh::Mesh;

/// Degrees that each joint of a finger bends by, in an open hand and in a fist.
const BEND: [f32; 2] = [12.0, 78.0];

/// The nodes that a player draws with. Any of them may be left unassigned.
#[derive(Clone, Copy, Debug, Default, PartialEq, Visit, Reflect, TypeUuidProvider)]
#[type_uuid(id = "624c8a03-6961-4f94-b029-bf36c0d42a09")]
#[visit(optional)]
pub struct Parts {
    /// The left hand. Its first visible child with a skinned mesh is posed by its bones' names. With none,
    /// the nodes below it with "Joint" in their names bend about their own Y as it closes.
    pub left_hand: Handle<Node>,
    /// The right hand, likewise.
    pub right_hand: Handle<Node>,
    /// A ring of radius 1 m, in its XY plane, that is put round what the left hand can take.
    pub left_highlight: Handle<Node>,
    /// The same for the right hand, or for the crosshair.
    pub right_highlight: Handle<Node>,
    /// A dot that shows the gaze, for a headset with no controllers.
    pub reticle: Handle<Node>,
    /// Its children are spread along the arc of a throw or a teleport.
    pub arc: Handle<Node>,
    /// Shown where the arc lands, if that is allowed.
    pub landing: Handle<Node>,
    /// A mesh round the head, with "fade" and "vignette" in its material, that darkens the view.
    pub veil: Handle<Node>,
}

/// Shows `node` at a world pose, or hides it.
pub(super) fn show(graph: &mut Graph, node: Handle<Node>, pose: Option<Isometry3<f32>>) {
    let Some(parent) = set_shown(graph, node, pose.is_some()).map(|node| node.parent()) else {
        return;
    };
    if let Some(pose) = pose {
        set_local_pose(graph, node, drawn_pose(graph, parent).inv_mul(&pose));
    }
}

fn set_shown(graph: &mut Graph, node: Handle<Node>, is_shown: bool) -> Option<&mut Node> {
    let node = graph.try_get_node_mut(node).ok()?;
    if node.visibility() != is_shown {
        node.set_visibility(is_shown);
    }
    Some(node)
}

/// Bends the fingers below `node`. `sense` is 1 for a right hand, and -1 for a left.
pub(super) fn close_hand(graph: &mut Graph, node: Handle<Node>, closed: f32, sense: f32) {
    let Ok(joint) = graph.try_get_node_mut(node) else { return };
    if joint.name().contains("Joint") {
        joint.set_rotation_y(sense * (BEND[0] + (BEND[1] - BEND[0]) * closed).to_radians());
    }
    for index in 0..joint.children().len() {
        close_hand(graph, graph[node].children()[index], closed, sense);
    }
}

/// Puts a ring of the given radius round a point, facing the eye.
pub(super) fn highlight(
    graph: &mut Graph,
    ring: Handle<Node>,
    eye: &Isometry3<f32>,
    target: Option<(Point3<f32>, f32)>,
) {
    show(graph, ring, target.map(|(point, _)| Isometry3::from_parts(point.into(), eye.rotation)));
    if let (Some((_, radius)), Ok(ring)) = (target, graph.try_get_node_mut(ring)) {
        ring.set_uniform_scale(radius);
    }
}

impl Parts {
    pub(super) fn hand(&self, side: Side) -> Handle<Node> {
        [self.left_hand, self.right_hand][side as usize]
    }

    pub(super) fn hide(&self, graph: &mut Graph) {
        let hands = [self.left_hand, self.right_hand, self.left_highlight, self.right_highlight];
        for part in hands.into_iter().chain([self.reticle, self.arc, self.landing, self.veil]) {
            if set_shown(graph, part, false).is_some() {
                graph.update_hierarchical_data_for_descendants(part);
            }
        }
    }

    pub(super) fn show_arc(&self, graph: &mut Graph, arc: Option<(Arc, bool)>) {
        let beads = set_shown(graph, self.arc, arc.is_some()).map_or(0, |arc| arc.children().len());
        if let Some((arc, _)) = arc {
            for index in 0..beads {
                show(
                    graph,
                    graph[self.arc].children()[index],
                    Some(arc.along((index + 1) as f32 / beads as f32).into()),
                );
            }
        }
        let landing = arc.filter(|&(_, is_allowed)| is_allowed).and_then(|(arc, _)| arc.landing);
        let flat =
            |normal| UnitQuaternion::rotation_between(&Vector3::z(), &normal).unwrap_or_default();
        show(
            graph,
            self.landing,
            landing.map(|hit| {
                Isometry3::from_parts((hit.point + hit.normal * 0.01).into(), flat(hit.normal))
            }),
        );
    }

    pub(super) fn darken(&self, graph: &mut Graph, fade: f32, vignette: f32) {
        let is_shown = fade.max(vignette) > 0.01;
        let Some(veil) = set_shown(graph, self.veil, is_shown)
            .and_then(|veil| veil.cast::<Mesh>())
            .filter(|_| is_shown)
        else {
            return;
        };
        for surface in veil.surfaces() {
            if let Some(material) = surface.material().state().data() {
                material.set_property("fade", fade);
                material.set_property("vignette", vignette);
            }
        }
    }
}
