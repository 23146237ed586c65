//! What a cast finds.

use fyrox::{
    core::{
        algebra::{Point3, Vector3},
        pool::Handle,
    },
    scene::node::Node,
};

/// Where a cast first touched something, in world space.
#[derive(Clone, Copy, Debug)]
pub struct Hit {
    /// The rigid body that was hit.
    pub body: Handle<Node>,
    /// The point of contact.
    pub point: Point3<f32>,
    /// Out of the thing that was hit. Zero for a ray that starts inside it.
    pub normal: Vector3<f32>,
    /// Metres travelled before the contact.
    pub distance: f32,
}
