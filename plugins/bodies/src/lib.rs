//! True poses, casts and masses of rigid bodies: the one home for workarounds to Fyrox's physics.
//!
//! Fyrox 1.0.1 passes rotations to and from Rapier through an iterative fit that sometimes fails
//! above 100°, and keeps the bad result. [`BodiesPlugin`] cures that for every 3D body in every
//! scene. It also brings global transforms up to date before scripts run, so that they all see the
//! world as the last step left it.

mod bounds;
mod bulk;
mod capsule;
mod cast;
mod contact;
mod convex;
mod glide;
mod hit;
mod launch;
mod manifolds;
mod mass;
mod mount;
mod native;
mod passage;
mod plugin;
mod pose;
mod sight;
mod tracker;

pub use bounds::bounds;
pub use cast::{Shape, Solid, collides, ray, sweep, sweep_cylinder, touching};
pub use contact::{Contact, Contacts};
pub use convex::is_sunk;
pub use glide::glide_over;
pub use hit::Hit;
pub use mass::{centre, mass, velocity_at};
pub use mount::{keep_at, mount_all};
pub use passage::{Meeting, Passage, Room};
pub use plugin::BodiesPlugin;
pub use pose::{
    drawn_pose, is_below, lineage, local_pose, parent_transform, pose, rigid_part, rotation_below,
    set_local_pose, set_pose, transform_of,
};
pub use sight::is_hidden;
