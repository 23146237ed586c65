//! The new nodes of a mechanism, as they are built. Places and directions are given in world space.

use super::form::Form;
use crate::prelude::*;
use fulcrum_bodies::{pose, set_local_pose, set_pose};
use fyrox::scene::{
    base::BaseBuilder,
    collider::{ColliderBuilder, ColliderShape, GeometrySource},
    pivot::PivotBuilder,
};

/// The nodes that are being built round a designer's model, to make it a mechanism.
#[non_exhaustive]
pub struct Rig<'a> {
    /// The level.
    pub graph: &'a mut Graph,
    /// The mechanism's root. It starts at the form's foot.
    pub root: Handle<Node>,
    /// The model or the part that was selected.
    pub model: Handle<Node>,
    /// Its shape.
    pub form: &'a Form,
    /// Its meshes.
    pub meshes: Vec<Handle<Node>>,
    /// Whether it is one part of a larger model.
    pub is_part: bool,
}

impl<'a> Rig<'a> {
    /// A rig for a whole model, with no meshes listed yet.
    pub fn new(
        graph: &'a mut Graph,
        root: Handle<Node>,
        model: Handle<Node>,
        form: &'a Form,
    ) -> Self {
        Self { graph, root, model, form, meshes: Vec::new(), is_part: false }
    }

    /// Adds a node, with its parent's axes.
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

    /// Adds an empty node.
    pub fn marker(&mut self, parent: Handle<Node>, name: &str, at: Point3<f32>) -> Handle<Node> {
        self.add(parent, name, at, PivotBuilder::new(BaseBuilder::new()).build_node())
    }

    /// Moves the root. Do it before adding to the root.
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

    /// Adds a script, with the settings that `set` gives it.
    pub fn script<T: ScriptTrait + Default>(
        &mut self,
        node: Handle<Node>,
        set: impl FnOnce(&mut T),
    ) {
        let mut script = T::default();
        set(&mut script);
        self.graph[node].add_script(script);
    }

    /// Sets a rigid body's type. Its mass will be that of its colliders.
    pub fn set_body(&mut self, body: Handle<Node>, kind: RigidBodyType) {
        if let Ok(body) = self.graph.try_get_mut_of_type::<RigidBody>(body) {
            body.set_body_type(kind);
            body.enable_ccd(kind == RigidBodyType::Dynamic);
            body.set_mass(0.0);
        }
    }

    /// A collider's node, with the friction that Fulcrum's own things have.
    pub fn collider(shape: ColliderShape, density: f32) -> Node {
        let builder =
            ColliderBuilder::new(BaseBuilder::new().with_name("Collider")).with_shape(shape);
        builder.with_friction(0.8).with_density(Some(density)).build_node()
    }

    /// Gives a moving body the box that fits the model. It is like wood, but never too heavy to pick up.
    pub fn make_moving(&mut self, body: Handle<Node>, kind: RigidBodyType) {
        self.set_body(body, kind);
        let (half, volume) = (self.form.size / 2.0, self.form.size.product());
        let shape = ColliderShape::cuboid(half.x, half.y, half.z);
        let collider = Self::collider(shape, (500.0 * volume).min(10.0) / volume);
        let collider = self.add(body, "Collider", self.form.centre(), collider);
        set_local_pose(self.graph, collider, pose(self.graph, body).inv_mul(&self.form.frame));
        self.graph.update_hierarchical_data_for_descendants(collider);
    }

    /// Makes the root a static body, with a collider of the model's own triangles.
    pub fn make_solid(&mut self) {
        let shape =
            ColliderShape::trimesh(self.meshes.iter().copied().map(GeometrySource).collect());
        self.set_body(self.root, RigidBodyType::Static);
        self.add(
            self.root,
            "Collider",
            self.form.foot * Point3::origin(),
            Self::collider(shape, 0.0),
        );
    }
}
