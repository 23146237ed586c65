//! The new nodes of a mechanism, as they are built. Places and directions are given in world space.

use super::Form;
use crate::colliders::{Fit, add_colliders};
use fulcrum_bodies::set_pose;
use fulcrum_protocol::prelude::*;
use fyrox::scene::{base::BaseBuilder, pivot::PivotBuilder};

/// Each of its methods for a role returns the node that the model is to be below.
pub(super) struct Rig<'a> {
    pub graph: &'a mut Graph,
    /// It starts at the form's foot.
    pub root: Handle<Node>,
    pub model: Handle<Node>,
    pub form: &'a Form,
    /// Whether the model is one part of a larger one.
    pub is_part: bool,
}

impl Rig<'_> {
    /// With its parent's axes.
    pub fn add(
        &mut self,
        parent: Handle<Node>,
        name: &str,
        at: Point3<f32>,
        mut node: Node,
    ) -> Handle<Node> {
        let to_parent = self.graph[parent].global_transform().try_inverse().unwrap_or_default();
        node.set_name(name);
        node.set_position(to_parent.transform_point(&at).coords);
        let node = self.graph.add_node(node);
        self.graph.link_nodes(node, parent);
        self.graph.update_hierarchical_data_for_descendants(node);
        node
    }

    pub fn marker(&mut self, parent: Handle<Node>, name: &str, at: Point3<f32>) -> Handle<Node> {
        self.add(parent, name, at, PivotBuilder::new(BaseBuilder::new()).build_node())
    }

    /// Do it before adding to the root.
    pub fn move_root(&mut self, place: Isometry3<f32>) {
        set_pose(self.graph, self.root, place);
        self.graph.update_hierarchical_data_for_descendants(self.root);
    }

    /// A direction in the root's space, without the rounding errors that would clutter the inspector.
    pub fn local(&self, direction: Vector3<f32>) -> Vector3<f32> {
        let to_root = self.graph[self.root].global_transform().try_inverse().unwrap_or_default();
        to_root.transform_vector(&direction).map(|it| (it * 1e4).round() / 1e4 + 0.0)
    }

    /// As [`local`](Self::local), for what is turned about. A mirror reverses a turn.
    pub fn local_axis(&self, axis: Vector3<f32>) -> Vector3<f32> {
        let space = self.graph[self.root].global_transform();
        self.local(axis * space.determinant().signum()).try_normalize(0.0).unwrap_or(Vector3::y())
    }

    pub fn script<T: ScriptTrait + Default>(
        &mut self,
        node: Handle<Node>,
        set: impl FnOnce(&mut T),
    ) {
        let mut script = T::default();
        set(&mut script);
        self.graph[node].add_script(script);
    }

    pub fn set_body(&mut self, body: Handle<Node>, kind: RigidBodyType) {
        let body = self.graph[body].as_rigid_body_mut();
        body.set_body_type(kind);
        body.enable_ccd(kind == RigidBodyType::Dynamic);
        body.set_mass(0.0);
    }

    /// Gives a moving body the box that fits the model. It is like wood, but never too heavy to pick up.
    pub fn make_moving(&mut self, body: Handle<Node>, kind: RigidBodyType) {
        self.set_body(body, kind);
        let kilograms = (500.0 * self.form.size.product()).min(10.0);
        add_colliders(self.graph, body, self.form, Fit::Box, kilograms);
    }
}
