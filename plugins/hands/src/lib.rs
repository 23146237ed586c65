//! How hands take, work and carry things, whatever device moves them. Import it from `fulcrum_protocol`.

mod carrier;
mod carry;
mod dock;
mod grasp;
mod hand;
mod handhold;
mod holdable;
mod near;
mod push;
mod reach;
mod touch;

pub use carrier::{CARRIED, Carrier, PlaySpace, is_carrier, is_player, make_carrier};
pub use carry::Carry;
pub use dock::{Dock, Fit};
pub use grasp::Grasp;
pub use hand::{Grip, Hand};
pub use handhold::Handhold;
pub use holdable::{Geometry, Hold, Holdable, Motion};
pub use near::surface_near;
pub use push::Pushable;
pub use reach::{Trunk, is_wall};
