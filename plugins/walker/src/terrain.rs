//! What the walker needs to know of the world. Everything is in world space.

use nalgebra::{Isometry3, Point3, Vector3};

/// Where a cast first touched something.
#[derive(Clone, Copy, Debug)]
pub struct Contact<Body> {
    /// What it touched.
    pub body: Body,
    /// The point of contact.
    pub point: Point3<f32>,
    /// Out of the thing that was touched.
    pub normal: Vector3<f32>,
    /// Metres travelled before the contact.
    pub distance: f32,
}

/// The solid world, without the walker's own body.
pub trait Terrain {
    /// Names a body.
    type Body: Copy + PartialEq;

    /// Moves an upright capsule of the walker's radius, with its lowest point at `base`. It passes
    /// through light bodies unless `meets_light` is set.
    fn sweep(
        &self,
        base: Point3<f32>,
        height: f32,
        travel: Vector3<f32>,
        meets_light: bool,
    ) -> Option<Contact<Self::Body>>;

    /// Casts a ray straight down.
    fn plumb(&self, from: Point3<f32>, length: f32) -> Option<Contact<Self::Body>>;

    /// Whether the walker pushes a body aside instead of being stopped by it.
    fn is_light(&self, body: Self::Body) -> bool;

    /// A body's pose, or None if it has gone.
    fn pose(&self, body: Self::Body) -> Option<Isometry3<f32>>;

    /// A body's velocity at a point, and its spin in rad/s.
    fn velocity_at(&self, body: Self::Body, point: Point3<f32>) -> (Vector3<f32>, Vector3<f32>);
}
