//! Movers, things to carry, sockets and what stands still.

use super::{own_meshes, rig::Rig};
use crate::colliders::collider;
use fulcrum_deformer::Deformer;
use fulcrum_player::{Carryable, Socket};
use fulcrum_protocol::prelude::*;
use fulcrum_wiring::Mover;
use fyrox::scene::collider::{ColliderShape, GeometrySource};

impl Rig<'_> {
    /// A plate with its origin on an edge swings on that. Any other slides its own length, and
    /// anything else rises.
    pub fn mover(&mut self) -> Handle<Node> {
        let (form, mut mover) = (self.form, Mover::default());
        let [_, middle, long] = form.axes_by_length();
        match form.is_plate().then(|| form.hinge()) {
            Some(hinge) if hinge.is_marked => {
                self.move_root(Isometry3::from_parts(hinge.pivot.into(), form.foot.rotation));
                (*mover.slide, *mover.swing, *mover.axis) =
                    (Vector3::zeros(), 90.0, self.local_axis(hinge.axis));
            }
            Some(_) => {
                let axis = form.steeper(middle, long);
                *mover.slide =
                    self.local(form.out(axis) * form.out(axis).y.signum() * form.size[axis]);
            }
            None => *mover.slide = self.local(Vector3::y() * form.upright_size.y),
        }
        self.make_moving(self.root, RigidBodyType::KinematicPositionBased);
        self.graph[self.root].add_script(mover);
        self.root
    }

    pub fn carryable(&mut self) -> Handle<Node> {
        self.make_moving(self.root, RigidBodyType::Dynamic);
        let handle = self.marker(self.root, "Handle", self.form.centre());
        let reach = (self.form.size.max() / 2.0 + 0.08).min(2.0);
        self.script(self.root, |thing: &mut Carryable| {
            (*thing.handle, *thing.reach) = (handle, reach)
        });
        self.root
    }

    pub fn socket(&mut self) -> Handle<Node> {
        let top = self.form.foot * Point3::new(0.0, self.form.upright_size.y, 0.0);
        let seat = self.marker(self.root, "Socket", top);
        self.script(seat, |_: &mut Socket| {});
        self.root
    }

    pub fn solid(&mut self, dents: bool) -> Handle<Node> {
        let meshes = own_meshes(self.graph, self.model).into_iter();
        let shape =
            ColliderShape::trimesh(meshes.map(|mesh| GeometrySource(mesh.handle())).collect());
        self.set_body(self.root, RigidBodyType::Static);
        self.add(self.root, "Collider", self.form.foot * Point3::origin(), collider(shape, 0.0));
        if dents {
            let size = self.form.size.max();
            self.script(self.root, |it: &mut Deformer| {
                *it.radius = (size / 2.0).clamp(0.02, *it.radius)
            });
        }
        self.root
    }
}
