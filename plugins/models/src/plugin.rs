//! Puts the loaders in the engine, and keeps each running scene in step with its models.

use crate::{
    ModelPart,
    fault::{self, Fault, damaged},
    fbx,
    files::Files,
    gltf, instance, look, meta, names,
    notes::Notes,
    paint, shader,
};
use fyrox::{
    asset::{
        io::ResourceIo,
        loader::{BoxedLoaderFuture, LoaderPayload, ResourceLoader},
        manager::ResourceManager,
        state::LoadError,
    },
    core::{
        SafeLock, log::Log, pool::Handle, reflect::prelude::*, type_traits::prelude::*,
        visitor::prelude::*,
    },
    graph::{NodeMapping, SceneGraph},
    plugin::{Plugin, PluginContext, PluginRegistrationContext, error::GameResult},
    resource::{gltf::GltfLoader, model::Model},
    scene::{Scene, mesh::Mesh},
};
use std::{
    collections::HashMap,
    fmt,
    panic::{AssertUnwindSafe, catch_unwind},
    path::{Path, PathBuf},
    sync::Arc,
};

/// Loads `.glb`, `.gltf` and `.fbx` files in place of the engine, and adds the [`ModelPart`] script.
/// Add it before any model is requested.
#[derive(Debug, Default, Visit, Reflect)]
#[reflect(non_cloneable, hide_all)]
pub struct ModelsPlugin {
    /// How many nodes each scene had when it was last looked at.
    #[visit(skip)]
    scenes: HashMap<Handle<Scene>, u32>,
}

impl Plugin for ModelsPlugin {
    fn register(&self, context: PluginRegistrationContext) -> GameResult {
        context.serialization_context.script_constructors.add::<ModelPart>("Model part");
        let resources = context.resource_manager;
        let (registry, loaders) = {
            let state = resources.state();
            (state.resource_registry.clone(), state.loaders.clone())
        };
        let data_folder = registry.safe_lock().directory().unwrap_or(Path::new("")).to_owned();
        shader::register(resources);
        meta::install(resources, &data_folder);
        // The engine asks its loaders in order, and this place is ahead of its loader of FBX.
        let loader = Loader { resources: resources.clone(), data_folder };
        loaders.safe_lock().try_replace::<GltfLoader, _>(loader);
        Ok(())
    }

    fn update(&mut self, context: &mut PluginContext) -> GameResult {
        self.scenes.retain(|&scene, _| context.scenes.is_valid_handle(scene));
        for (handle, Scene { graph, .. }) in context.scenes.pair_iter_mut() {
            self.scenes.entry(handle).or_insert_with(|| {
                instance::refresh(graph);
                0
            });
        }
        Ok(())
    }

    fn before_rendering(&mut self, context: PluginContext) -> GameResult {
        for (handle, Scene { graph, .. }) in context.scenes.pair_iter() {
            if let Some(nodes) = self.scenes.get_mut(&handle)
                && std::mem::replace(nodes, graph.node_count()) != *nodes
            {
                look::show_mirrored(graph);
            }
        }
        Ok(())
    }
}

#[derive(Clone)]
struct Loader {
    resources: ResourceManager,
    data_folder: PathBuf,
}

/// The engine logs an error's `Debug` form without the file's name, and its `Display` form with it.
struct Refusal(String, Fault);

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.1.fmt(f)
    }
}

impl fmt::Debug for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.0, self.1)
    }
}

impl ResourceLoader for Loader {
    fn extensions(&self) -> &[&str] {
        &["gltf", "glb", "fbx"]
    }

    fn data_type_uuid(&self) -> Uuid {
        <Model as TypeUuidProvider>::type_uuid()
    }

    fn load(&self, path: PathBuf, io: Arc<dyn ResourceIo>) -> BoxedLoaderFuture {
        let loader = self.clone();
        Box::pin(async move {
            let files = Files { io: &*io, model: &path, data_folder: &loader.data_folder };
            // A panic would leave the model loading for ever.
            let model = catch_unwind(AssertUnwindSafe(|| loader.import(&files, &io)))
                .unwrap_or_else(|_| Err(damaged("its parts do not fit together")));
            let refusal = |fault| LoadError::new(Refusal(files.file_name(), fault));
            model.map(LoaderPayload::new).map_err(refusal)
        })
    }
}

impl Loader {
    fn import(&self, files: &Files, io: &Arc<dyn ResourceIo>) -> fault::Result<Model> {
        let (mut scene, mut notes) = (Scene::new(), Notes::default());
        let root = scene.graph.get_root();
        scene.graph[root].set_name(files.file_name());
        if files.model.extension().is_some_and(|end| end.eq_ignore_ascii_case("fbx")) {
            fbx::import(files, io, &self.resources, &mut scene, &mut notes)?;
        } else {
            gltf::import(files, &mut scene.graph, &mut notes)?;
        }
        let graph = &mut scene.graph;
        for node in graph.pair_iter().map(|(node, _)| node).collect::<Vec<_>>() {
            paint::choose_passes(graph, node);
        }
        // The engine's bounds follow neither shape keys nor skin, so such a mesh would vanish while in view.
        for mesh in graph.linear_iter_mut().filter_map(|node| node.cast_mut::<Mesh>()) {
            let is_skinned = mesh.surfaces().iter().any(|surface| !surface.bones().is_empty());
            let is_rigid = !is_skinned && mesh.blend_shapes().is_empty();
            mesh.set_frustum_culling(is_rigid);
        }
        names::number(graph);
        graph.linear_iter_mut().for_each(instance::stamp);
        graph.update_hierarchical_data();
        look::show_mirrored_surfaces(graph, |_| true);
        for warning in notes.warnings() {
            Log::warn(format!("{}: {warning}", files.file_name()));
        }
        notes.keep_on(&mut graph[root]);
        Ok(Model::new(NodeMapping::UseNames, scene))
    }
}
