#![doc = include_str!("../README.md")]

mod fault;
mod fbx;
mod files;
mod gltf;
mod inheritance;
mod instance;
mod io;
mod loader;
mod look;
mod measure;
mod meta;
mod names;
mod notes;
mod origin;
mod paint;
mod part;
mod picture;
mod plugin;
mod reexport;
mod shader;
mod surfaces;

pub use instance::{apply_unit, instantiate, lost_part, refresh};
pub use look::show_mirrored;
pub use measure::{Drawn, drawn, drawn_meshes, for_each_triangle};
pub use meta::{Identities, Twins, read_id};
pub use notes::warnings;
pub use origin::is_model;
pub use part::ModelPart;
pub use plugin::ModelsPlugin;

/// The most bytes in a file that a model is made of.
pub const MOST_FILE_BYTES: u64 = 2 << 30;
