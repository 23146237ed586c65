//! Puts the loader in the engine, and keeps each running scene in step with its models.

use crate::{ModelPart, instance, loader::Loader, look, meta, shader, surfaces::Surfaces};
use fyrox::{
    core::{SafeLock, pool::Handle, reflect::prelude::*, visitor::prelude::*},
    plugin::{Plugin, PluginContext, PluginRegistrationContext, error::GameResult},
    resource::gltf::GltfLoader,
    scene::Scene,
};
use std::{collections::HashMap, path::Path};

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
        // The engine asks its loaders in order, and this place is ahead of its loader of FBX and prefabs.
        let (scripts, types) =
            (context.serialization_context.clone(), context.dyn_type_constructors.clone());
        let surfaces = Surfaces::new(resources.clone()).into();
        let loader = Loader { resources: resources.clone(), scripts, types, data_folder, surfaces };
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
