//! Loads models and levels as the game does, and measures them.

use crate::{
    gltf_file::{Gltf, write},
    playtest::{V3, assert_close},
};
use fulcrum_models::Drawn;
use fulcrum_protocol::prelude::*;
use fyrox::{engine::executor::Executor, scene::Scene};
use std::path::{Path, PathBuf};

impl Gltf {
    pub fn load(&self) -> Loaded {
        let folder = tempfile::tempdir().unwrap();
        Loaded::from(&write(folder.path(), "it.glb", self.glb()))
    }
}

/// A file or a folder below the data folder of the machine that Blender made.
pub fn machine(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/machine/data").join(name)
}

/// The game's engine, and its path for a file.
pub fn engine_for(file: &Path) -> (Executor, PathBuf) {
    fyrox::core::log::Log::set_log_info(false);
    let (mut engine, mut assets) = (Executor::new(None), fulcrum::assets());
    let path = assets.find("".as_ref(), file).unwrap();
    assets.install(&mut engine);
    fulcrum::add_plugins(&mut engine, &Default::default());
    (engine, path)
}

/// An instance of a model, or a level.
pub struct Loaded {
    pub scene: Scene,
    pub root: Handle<Node>,
}

impl Loaded {
    pub fn from(file: &Path) -> Self {
        let ((engine, path), mut scene) = (engine_for(file), Scene::new());
        let root = if fulcrum_models::is_model(file) {
            let model = fulcrum_assets::load_model(&engine.resource_manager, &path).unwrap();
            fulcrum_models::instantiate(&model, &mut scene)
        } else {
            scene = fulcrum_assets::load_level(&engine, &path).unwrap();
            scene.graph.get_root()
        };
        Self { scene, root }
    }

    /// The first node of each name in turn, as in "Pump/Wheel". An empty path is the root.
    #[track_caller]
    pub fn node(&self, path: &str) -> Handle<Node> {
        let below = |above, name| self.scene.graph.find_by_name(above, name).unwrap().0;
        path.split_terminator('/').fold(self.root, below)
    }

    pub fn drawn(&self, path: &str) -> Drawn {
        fulcrum_models::drawn(&self.scene.graph, self.node(path))
    }

    #[track_caller]
    pub fn assert_corners(&self, path: &str, wanted: [[f32; 3]; 2], within: f32) {
        for (corner, wanted) in self.drawn(path).corners.unwrap().into_iter().zip(wanted) {
            assert_close(corner, wanted.into(), within);
        }
    }

    /// The sum of its triangles' areas, each along its front's normal.
    pub fn facing_area(&self, path: &str) -> V3 {
        let (graph, mut sum) = (&self.scene.graph, V3::zeros());
        for mesh in fulcrum_models::drawn_meshes(graph, self.node(path)) {
            fulcrum_models::for_each_triangle(graph, mesh, |[a, b, c]| {
                sum += (b - a).cross(&(c - a)) / 2.0
            });
        }
        sum
    }
}
