//! Exact reads and writes of the pose that Rapier holds, through the engine's public node hooks.

use crate::pose::rigid_part;
use fyrox::{
    core::{
        algebra::{Isometry3, Matrix4, UnitQuaternion, Vector2, Vector3},
        math::Matrix4Ext,
        pool::Handle,
        reflect::Reflect,
    },
    scene::{
        base::{Base, BaseBuilder},
        dim2,
        graph::{Graph, NodePool, physics::PhysicsWorld},
        node::{Node, NodeTrait, SyncContext, UpdateContext},
        pivot::PivotBuilder,
        rigidbody::RigidBody,
        sound::context::SoundContext,
    },
};
use std::cell::Cell;

/// Radians. A fit this close to the truth needs no mending.
pub(crate) const CLOSE_ENOUGH: f32 = 5e-5;

/// The angle between two rotations. `angle_to` loses small angles to rounding.
pub(crate) fn angle_between(a: &UnitQuaternion<f32>, b: &UnitQuaternion<f32>) -> f32 {
    2.0 * (a.inverse() * b).imag().norm().min(1.0).asin()
}

/// Holds a scene's real physics while its graph holds an empty spare. Meanwhile the engine's
/// own writes go nowhere.
#[derive(Default)]
pub(crate) struct Native {
    physics: PhysicsWorld,
    physics2d: dim2::physics::PhysicsWorld,
    sound: SoundContext,
    stand_in_parents: NodePool,
}

impl Native {
    /// Takes the graph's physics, or gives it back.
    pub fn swap(&mut self, graph: &mut Graph) {
        std::mem::swap(&mut self.physics, &mut graph.physics);
    }

    /// Rapier's pose of `body`, as the engine would read it under a parent at `parent`. The fit is
    /// sound for small angles, so a parent turned nearly as the body is gives the truth.
    pub fn read(&mut self, body: &mut RigidBody, parent: Matrix4<f32>) -> Isometry3<f32> {
        self.stand_in(body.parent(), parent);
        let (transform, velocity, spin) =
            (body.local_transform().clone(), body.lin_vel(), body.ang_vel());
        body.update(&mut UpdateContext {
            frame_size: Vector2::zeros(),
            dt: 0.0,
            nodes: &mut self.stand_in_parents,
            physics: &mut self.physics,
            physics2d: &mut self.physics2d,
            sound_context: &mut self.sound,
        });
        let local = body.local_transform();
        let reading = Isometry3::from_parts((**local.position()).into(), **local.rotation());
        body.set_local_transform(transform);
        // Another plugin may have set these since the last step.
        if body.lin_vel() != velocity {
            body.set_lin_vel(velocity);
        }
        if body.ang_vel() != spin {
            body.set_ang_vel(spin);
        }
        reading
    }

    fn stand_in(&mut self, handle: Handle<Node>, transform: Matrix4<f32>) {
        let pool = &mut self.stand_in_parents;
        if !pool.is_valid_handle(handle) {
            let _ = pool.try_free(pool.handle_from_index(handle.index()));
            let _ =
                pool.spawn_at_handle(handle, PivotBuilder::new(BaseBuilder::new()).build_node());
        }
        let Ok(node) = pool.try_borrow_mut(handle) else { return };
        let base: &mut Base = node;
        base.field("global_transform", &mut |field| {
            let Some(field) = field else { return };
            field.as_any(&mut |any| {
                if let Some(cell) = any.downcast_ref::<Cell<Matrix4<f32>>>() {
                    cell.set(transform);
                }
            });
        });
    }

    /// Makes Rapier's body now, so that it can be placed and its colliders appear in this step.
    pub fn create(&mut self, body: &RigidBody) {
        body.sync_native(body.handle(), &mut self.sync_context());
    }

    /// Gives Rapier the pose that `body` is drawn at.
    pub fn write(&mut self, body: &RigidBody) {
        body.on_global_transform_changed(
            &fittable(&body.global_transform()),
            &mut self.sync_context(),
        );
    }

    fn sync_context(&mut self) -> SyncContext<'_, '_> {
        SyncContext {
            nodes: &self.stand_in_parents,
            physics: &mut self.physics,
            physics2d: &mut self.physics2d,
            sound_context: &mut self.sound,
            switches: None,
        }
    }
}

/// A matrix from which the engine's fit recovers the pose in `transform`. The fit is chaotic, so
/// where it fails, a turn of a hundredth of a degree or so succeeds.
fn fittable(transform: &Matrix4<f32>) -> Matrix4<f32> {
    let wanted = rigid_part(transform);
    let axis = wanted.rotation.axis().unwrap_or(Vector3::y_axis());
    let mut best = (f32::INFINITY, *transform);
    for attempt in 0..64 {
        let nudge = attempt as f32 * if attempt % 2 == 0 { 1e-5 } else { -1e-5 };
        if best.0 < CLOSE_ENOUGH.max(nudge.abs()) {
            break;
        }
        let rotation = UnitQuaternion::from_axis_angle(&axis, nudge) * wanted.rotation;
        // The fit ignores scale, but the engine skips a matrix within 0.001 of the node's own.
        let matrix = Isometry3::from_parts(wanted.translation, rotation)
            .to_homogeneous()
            .prepend_scaling(4.0);
        let fitted = UnitQuaternion::from_matrix_eps(
            &matrix.basis(),
            f32::EPSILON,
            16,
            UnitQuaternion::identity(),
        );
        let error = angle_between(&fitted, &wanted.rotation);
        if error < best.0 {
            best = (error, matrix);
        }
    }
    best.1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_angle_is_placed_within_a_twentieth_of_a_degree() {
        let axes =
            [Vector3::x(), Vector3::y(), Vector3::z(), Vector3::new(1.0, 2.0, -3.0).normalize()];
        let coarse = (0..7200).map(|step| step as f32 * 0.05);
        let near_half_turn = (-500..500).map(|step| 180.0 + step as f32 * 1e-4);
        for degrees in coarse.chain(near_half_turn) {
            for axis in axes {
                let wanted = UnitQuaternion::from_scaled_axis(axis * degrees.to_radians());
                let basis = fittable(&wanted.to_homogeneous()).basis();
                let fitted = UnitQuaternion::from_matrix_eps(
                    &basis,
                    f32::EPSILON,
                    16,
                    UnitQuaternion::identity(),
                );
                let error = angle_between(&fitted, &wanted).to_degrees();
                assert!(error < 0.05, "{degrees}° about {axis:?} is {error}° out");
            }
        }
    }
}
