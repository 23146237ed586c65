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
    pin::pin,
    sync::Arc,
    task::{Context, Poll, Waker},
    time::{Duration, Instant},
};

/// Seconds that a load may go on for with no file finishing, unless the variable says otherwise.
const PATIENCE: u64 = 120;
const PATIENCE_VARIABLE: &str = "FULCRUM_LOAD_SECONDS";
/// How the binary and the text scenes of Fyrox before 1.0 begin.
const OLD_SIGNATURES: [&[u8]; 2] = [b"RG3D", b"FTAF"];

/// Why a file could not be loaded, and the remedy.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct LoadError(String);

impl LoadError {
    fn of_scene(resources: &ResourceManager, path: &Path, kind: &str, cause: &str) -> Self {
        let file = block_on(resources.resource_io().load_file(path)).unwrap_or_default();
        Self(match OLD_SIGNATURES.iter().any(|signature| file.starts_with(signature)) {
            true => "it is too old: it was saved by a Fyrox before 1.0. Convert it with Fyrox's own tools, or build it again in this editor.".into(),
            false => format!("it is damaged, or is not a {kind} ({cause})"),
        })
    }
}

/// What of an engine is needed to load a level. It can be sent to another thread.
#[derive(Clone)]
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

    /// That of an engine.
    pub fn of(engine: &Engine) -> Self {
        Self(
            engine.resource_manager.clone(),
            engine.serialization_context.clone(),
            engine.dyn_type_constructors.clone(),
        )
    }

    /// Its assets.
    pub fn resources(&self) -> &ResourceManager {
        &self.0
    }

    /// The scripts that its plugins have registered.
    pub fn scripts(&self) -> &SerializationContext {
        &self.1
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
        let mut scene = catch_unwind(AssertUnwindSafe(|| wait_for_all(&resources, load)))
            .unwrap_or_else(|_| Ok(Err("its nodes do not fit together".to_owned())))?
            .map_err(|cause| LoadError::of_scene(&resources, path, "Fyrox scene", &cause))?;
        fulcrum_models::refresh(&mut scene.graph);
        Ok(scene)
    }
}

/// Loads a scene and all that it uses. `path` is one that [`Assets::find`](crate::Assets::find) gave.
pub fn load_level(engine: &Engine, path: &Path) -> Result<Scene, LoadError> {
    Loader::of(engine).level(path)
}

/// Loads a prefab, or a glTF or FBX model, and all that it uses.
pub fn load_model(resources: &ResourceManager, path: &Path) -> Result<ModelResource, LoadError> {
    load_registry(resources);
    let request = resources.try_request::<Model>(path).ok_or_else(|| {
        LoadError("it is not a prefab or model. Use .rgs, .glb, .gltf or .fbx.".into())
    })?;
    wait_for_all(resources, request)?.map_err(|cause| match fulcrum_models::is_model(path) {
        true => LoadError(cause.to_string()),
        false => LoadError::of_scene(resources, path, "prefab or model", &cause.to_string()),
    })
}

/// Runs `load`, and then waits for every asset that is on its way. Scripts wait for those, but physics
/// does not, and a playtest is repeatable only if the two start together.
fn wait_for_all<T>(
    resources: &ResourceManager,
    load: impl Future<Output = T>,
) -> Result<T, LoadError> {
    let chosen = std::env::var(PATIENCE_VARIABLE).ok().and_then(|text| text.trim().parse().ok());
    let patience = chosen.unwrap_or(PATIENCE);
    let (mut load, mut loaded) = (pin!(load), Poll::Pending);
    let (mut finished, mut since) = (0, Instant::now());
    loop {
        if loaded.is_pending() {
            loaded = load.as_mut().poll(&mut Context::from_waker(Waker::noop()));
        }
        let state = resources.state();
        let pending = state.count_pending_resources();
        loaded = match loaded {
            Poll::Ready(loaded) if pending == 0 => return Ok(loaded),
            waiting => waiting,
        };
        if std::mem::replace(&mut finished, state.len() - pending) != finished {
            since = Instant::now();
        } else if since.elapsed().as_secs() >= patience && pending > 0 {
            let stuck = state.iter().filter(|asset| asset.is_loading());
            let paths = stuck.filter_map(|asset| state.resource_path(asset)).take(3);
            let names: Vec<_> =
                paths.map(|it| it.file_name().unwrap_or_default().display().to_string()).collect();
            return Err(LoadError(format!(
                "'{}' had not loaded after {patience} s. See that no prefab contains itself, or allow longer with {PATIENCE_VARIABLE}.",
                names.join("', '")
            )));
        }
        drop(state);
        std::thread::sleep(Duration::from_millis(1));
    }
}

fn load_registry(resources: &ResourceManager) {
    if !resources.registry_is_loaded() {
        resources.update_or_load_registry();
    }
}
