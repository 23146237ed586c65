//! Loads levels and models at once, with errors instead of panics.

use fyrox::{
    asset::manager::ResourceManager,
    core::{dyntype::DynTypeConstructorContainer, futures::executor::block_on},
    engine::{Engine, SerializationContext},
    plugin::PluginContext,
    resource::model::{Model, ModelResource},
    scene::{Scene, SceneLoader},
};
use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    path::Path,
    sync::Arc,
};

/// Why a file could not be loaded.
#[derive(Debug, thiserror::Error)]
#[error("it is damaged, or is not a {kind} ({cause})")]
pub struct LoadError {
    kind: &'static str,
    cause: String,
}

/// What of an engine is needed to load a level. It can be sent to another thread.
pub struct Loader(ResourceManager, Arc<SerializationContext>, Arc<DynTypeConstructorContainer>);

impl Loader {
    /// That of the engine that a plugin is running in.
    pub fn of_plugin(context: &PluginContext) -> Self {
        Self(
            context.resource_manager.clone(),
            context.serialization_context.clone(),
            context.dyn_type_constructors.clone(),
        )
    }

    /// As [`load_level`].
    pub fn level(self, path: &Path) -> Result<Scene, LoadError> {
        let Self(resources, scripts, types) = self;
        load_registry(&resources);
        let io = resources.resource_io();
        let load = async {
            let loader =
                SceneLoader::from_file(path, io.as_ref(), scripts, types, resources.clone()).await;
            Ok(loader.map_err(|cause| cause.to_string())?.0.finish().await)
        };
        // The engine indexes its pools with whatever handles the file has.
        let loaded = catch_unwind(AssertUnwindSafe(|| block_on(load)))
            .unwrap_or_else(|_| Err("its nodes do not fit together".to_owned()));
        // Scripts wait for every asset, but physics does not. A replay needs the two to start together.
        while loaded.is_ok() && resources.state().count_pending_resources() > 0 {
            std::thread::yield_now();
        }
        loaded.map_err(|cause| LoadError { kind: "Fyrox scene", cause })
    }
}

/// Loads a scene and all that it uses. `path` is one that [`Assets::find`](crate::Assets::find) gave.
pub fn load_level(engine: &Engine, path: &Path) -> Result<Scene, LoadError> {
    Loader(
        engine.resource_manager.clone(),
        engine.serialization_context.clone(),
        engine.dyn_type_constructors.clone(),
    )
    .level(path)
}

/// Loads a prefab, or a glTF or FBX model.
pub fn load_model(resources: &ResourceManager, path: &Path) -> Result<ModelResource, LoadError> {
    load_registry(resources);
    let error = |cause: String| LoadError { kind: "prefab or model", cause };
    let request = resources
        .try_request::<Model>(path)
        .ok_or_else(|| error("use .rgs, .glb, .gltf or .fbx".into()))?;
    block_on(request).map_err(|cause| error(cause.to_string()))
}

fn load_registry(resources: &ResourceManager) {
    if !resources.registry_is_loaded() {
        resources.update_or_load_registry();
    }
}
