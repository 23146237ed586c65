//! Makes a model into a mechanism. Everything goes on new nodes around the model, so exporting that
//! again disturbs nothing.

use crate::{
    commands::{add, commit, relink, select},
    create::{NO_LEVEL, Outcome},
    level::{Level, graph_mut},
};
use fulcrum_bodies::{bounds, is_below, pose, set_pose};
use fulcrum_deformer::Deformer;
use fulcrum_lever::Lever;
use fulcrum_path_follower::PathFollower;
use fulcrum_player::{Carryable, Socket};
use fulcrum_protocol::prelude::*;
use fulcrum_screw::{Fastener, Screw};
use fyrox::scene::{
    base::BaseBuilder,
    collider::{ColliderBuilder, ColliderShape, GeometrySource},
    mesh::{
        Mesh, MeshBuilder,
        surface::{SurfaceBuilder, SurfaceData, SurfaceResource},
    },
    pivot::PivotBuilder,
    rigidbody::RigidBodyBuilder,
};
use fyroxed_base::Editor;
use std::f32::consts::FRAC_PI_2;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Lever,
    Screw,
    Carryable,
    Socket,
    Dentable,
    Vehicle,
    Scenery,
}

impl Role {
    pub const ALL: [(Self, &str); 7] = [
        (Self::Lever, "A lever"),
        (Self::Screw, "A screw"),
        (Self::Carryable, "A thing to carry"),
        (Self::Socket, "A socket"),
        (Self::Dentable, "A dentable body"),
        (Self::Vehicle, "A vehicle"),
        (Self::Scenery, "Solid scenery"),
    ];
}

/// New nodes, in the space of the first. That has its origin under the middle of the model.
struct Rig<'a> {
    graph: &'a mut Graph,
    model: Handle<Node>,
    /// The model's full sizes.
    size: Vector3<f32>,
}

pub fn convert(editor: &mut Editor, role: Role) -> Outcome {
    let level = Level::of(editor).ok_or(NO_LEVEL)?;
    let mut model = level
        .selected(|node| node.handle() != level.root)
        .ok_or("select a mesh or a model first")?;
    // A click in the view may have picked the only mesh of a model.
    while model.resource().is_some()
        && !model.is_resource_instance_root()
        && level.graph[model.parent()].children().len() == 1
    {
        model = &level.graph[model.parent()];
    }
    if level.graph.traverse_iter(model.handle()).any(|(_, node)| node.cast::<RigidBody>().is_some())
        && role != Role::Socket
    {
        return Err(
            format!("'{}' has a rigid body already. Select a plain model", model.name()).into()
        );
    }
    let (name, parent, model) = (model.name().to_owned(), model.parent(), model.handle());
    let graph = graph_mut(editor).ok_or(NO_LEVEL)?;
    // Upright, and facing as the model does. Importers often turn a model's own axes.
    let ahead = pose(graph, model) * Vector3::x();
    let upright = Isometry3::rotation(Vector3::y() * (-ahead.z).atan2(ahead.x));
    let [low, high] = bounds(graph, model, &upright.inverse().to_homogeneous())
        .ok_or_else(|| format!("'{name}' has no mesh. Select a mesh or a model"))?;
    let foot = Vector3::new(low.x + high.x, 2.0 * low.y, low.z + high.z) / 2.0;
    let mut place = upright * Isometry3::from(foot);

    let mut rig = Rig { graph, model, size: (high - low).map(|metres| metres.max(0.01)) };
    let (root, holder) = match role {
        Role::Lever => rig.lever(),
        Role::Screw => {
            place *= Isometry3::rotation(Vector3::x() * FRAC_PI_2);
            rig.screw()
        }
        Role::Carryable => rig.carryable(),
        Role::Socket => rig.socket(),
        Role::Dentable | Role::Scenery => rig.solid(role == Role::Dentable),
        Role::Vehicle => rig.vehicle(),
    };
    let name = name.rsplit('/').next().unwrap_or_default();
    graph[root].set_name(name.split_once('.').map_or(name, |(stem, _)| stem));
    graph.link_nodes(root, parent);
    set_pose(graph, root, place);
    // Each holder is at its root's origin.
    let space = graph[parent].global_transform() * graph[root].local_transform().matrix();
    let moved = relink(&graph[model], holder, &space);
    let steps = vec![add(graph, root), moved, select(root)];
    commit(editor, "Make the selection a mechanism", steps);
    Ok(())
}

impl Rig<'_> {
    fn add(
        &mut self,
        parent: Handle<Node>,
        name: &str,
        at: Vector3<f32>,
        mut node: Node,
    ) -> Handle<Node> {
        node.set_name(name);
        node.set_position(at);
        let node = self.graph.add_node(node);
        if parent.is_some() {
            self.graph.link_nodes(node, parent);
        }
        node
    }

    fn marker(&mut self, parent: Handle<Node>, name: &str, at: Vector3<f32>) -> Handle<Node> {
        self.add(parent, name, at, PivotBuilder::new(BaseBuilder::new()).build_node())
    }

    fn body(
        &mut self,
        parent: Handle<Node>,
        kind: RigidBodyType,
        at: Vector3<f32>,
        shape: ColliderShape,
    ) -> Handle<Node> {
        let is_dynamic = kind == RigidBodyType::Dynamic;
        let body = RigidBodyBuilder::new(BaseBuilder::new())
            .with_body_type(kind)
            .with_ccd_enabled(is_dynamic);
        let body = self.add(parent, "Body", Vector3::zeros(), body.with_mass(0.0).build_node());
        // Like wood, but never too heavy to pick up.
        let density = if is_dynamic { (10.0 / self.size.product()).min(500.0) } else { 0.0 };
        let collider =
            ColliderBuilder::new(BaseBuilder::new()).with_shape(shape).with_friction(0.8);
        self.add(body, "Collider", at, collider.with_density(Some(density)).build_node());
        body
    }

    fn script<T: ScriptTrait + Default>(&mut self, node: Handle<Node>, set: impl FnOnce(&mut T)) {
        let mut script = T::default();
        set(&mut script);
        self.graph[node].add_script(script);
    }

    fn above(&self, share: f32) -> Vector3<f32> {
        Vector3::y() * self.size.y * share
    }

    /// It is hinged at one end of its longest side, and held near the other.
    fn lever(&mut self) -> (Handle<Node>, Handle<Node>) {
        let root = self.marker(Handle::NONE, "", Vector3::zeros());
        let part = self.marker(root, "Part", Vector3::zeros());
        let long = self.size.imax();
        let half = Vector3::ith(long, self.size[long] / 2.0);
        let pivot = self.marker(part, "Pivot", self.above(0.5) - half);
        let handle = self.marker(part, "Handle", self.above(0.5) + half * 0.8);
        self.script(root, |lever: &mut Lever| {
            (*lever.part, *lever.pivot, *lever.handle) = (part, pivot, handle);
            *lever.axis = if long == 0 { Vector3::z() } else { -Vector3::x() };
        });
        (root, part)
    }

    /// It goes in downwards, which is the root's +Z.
    fn screw(&mut self) -> (Handle<Node>, Handle<Node>) {
        let (root, half) = (self.marker(Handle::NONE, "", Vector3::zeros()), self.size / 2.0);
        let body = self.body(
            root,
            RigidBodyType::Dynamic,
            -Vector3::z() * half.y,
            ColliderShape::cuboid(half.x, half.z, half.y),
        );
        let handle = self.marker(body, "Handle", Vector3::new(half.x.max(0.04), 0.0, -self.size.y));
        self.script(body, |fastener: &mut Fastener| {
            (*fastener.screw, *fastener.handle) = (root, handle)
        });
        self.script(root, |screw: &mut Screw| {
            *screw.pitch = (half.y / *screw.turns).clamp(0.001, 0.2)
        });
        (root, body)
    }

    fn carryable(&mut self) -> (Handle<Node>, Handle<Node>) {
        let half = self.size / 2.0;
        let body = self.body(
            Handle::NONE,
            RigidBodyType::Dynamic,
            self.above(0.5),
            ColliderShape::cuboid(half.x, half.y, half.z),
        );
        let handle = self.marker(body, "Handle", self.above(0.5));
        self.script(body, |thing: &mut Carryable| {
            (*thing.handle, *thing.reach) = (handle, (half.max() + 0.08).min(2.0))
        });
        (body, body)
    }

    fn socket(&mut self) -> (Handle<Node>, Handle<Node>) {
        let root = self.marker(Handle::NONE, "", Vector3::zeros());
        let seat = self.marker(root, "Socket", self.above(1.0));
        self.script(seat, |_: &mut Socket| {});
        (root, root)
    }

    fn meshes(&self, root: Handle<Node>) -> impl Iterator<Item = Handle<Node>> {
        self.graph.traverse_handle_iter(root).filter(|&node| self.graph.has_component::<Mesh>(node))
    }

    fn solid(&mut self, dents: bool) -> (Handle<Node>, Handle<Node>) {
        let shape = ColliderShape::trimesh(self.meshes(self.model).map(GeometrySource).collect());
        let (body, size) = (
            self.body(Handle::NONE, RigidBodyType::Static, Vector3::zeros(), shape),
            self.size.max(),
        );
        if dents {
            self.script(body, |deformer: &mut Deformer| {
                *deformer.radius = (size / 2.0).clamp(0.02, *deformer.radius)
            });
        }
        (body, body)
    }

    /// The model's own wheels, if four of its nodes are named so.
    fn own_wheels(&self) -> Option<Vec<Handle<Node>>> {
        let mut wheels: Vec<Handle<Node>> = Vec::new();
        for (handle, node) in self.graph.traverse_iter(self.model).skip(1) {
            let name = node.name().to_lowercase();
            let is_wheel = ["wheel", "tyre", "tire"].iter().any(|word| name.contains(word))
                && !["steer", "spare", "wheels"].iter().any(|word| name.contains(word));
            if is_wheel
                && self.meshes(handle).next().is_some()
                && !wheels.iter().any(|&wheel| is_below(self.graph, handle, wheel))
            {
                wheels.push(handle);
            }
        }
        (wheels.len() == 4).then_some(wheels)
    }

    fn vehicle(&mut self) -> (Handle<Node>, Handle<Node>) {
        let (own, half) = (self.own_wheels(), self.size / 2.0);
        let radius = (half.z * 0.25).min(0.4);
        // The collider is clear of the ground.
        let clearance = if own.is_some() { radius.min(half.y) } else { 0.0 };
        let shape = ColliderShape::cuboid(half.x, half.y - clearance / 2.0, half.z);
        let body = self.body(
            Handle::NONE,
            RigidBodyType::Dynamic,
            Vector3::y() * (half.y + clearance / 2.0),
            shape,
        );
        self.graph[body].as_rigid_body_mut().enable_ccd(false);
        let wheels = own.unwrap_or_else(|| {
            let lying = Isometry3::new(Vector3::x() * radius * 0.3, Vector3::z() * FRAC_PI_2)
                .to_homogeneous();
            let tyre = SurfaceResource::new_embedded(SurfaceData::make_cylinder(
                20,
                radius,
                radius * 0.6,
                true,
                &lying,
            ));
            let corners = [[1.0, 1.0], [-1.0, 1.0], [1.0, -1.0], [-1.0, -1.0]];
            let wheel = |[x, z]: [f32; 2]| {
                let mesh = MeshBuilder::new(BaseBuilder::new())
                    .with_surfaces(vec![SurfaceBuilder::new(tyre.clone()).build()]);
                self.add(
                    body,
                    "Wheel",
                    Vector3::new(x * (half.x + radius * 0.3), 0.0, z * half.z * 0.7),
                    mesh.build_node(),
                )
            };
            corners.map(wheel).into()
        });
        self.script(body, |follower: &mut PathFollower| {
            (*follower.wheels, *follower.travel) = (wheels, (radius * 0.5).max(0.01))
        });
        (body, body)
    }
}
