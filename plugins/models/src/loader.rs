//! The resource loader of models, and of prefabs, which may have models in them.

use crate::{
    fault::{self, Fault, damaged},
    fbx,
    files::Files,
    gltf, instance, look, names,
    notes::Notes,
    paint,
};
use fyrox::{
    asset::{
        io::ResourceIo,
        loader::{BoxedLoaderFuture, LoaderPayload, ResourceLoader},
        manager::ResourceManager,
        state::LoadError,
    },
    core::{TypeUuidProvider, dyntype::DynTypeConstructorContainer, log::Log, uuid::Uuid},
    engine::SerializationContext,
    graph::{NodeMapping, SceneGraph},
    resource::model::{Model, ModelLoadError},
    scene::{Scene, SceneLoader, mesh::Mesh},
};
use std::{
    fmt,
    panic::{AssertUnwindSafe, catch_unwind},
    path::{Path, PathBuf},
    sync::Arc,
};

#[derive(Clone)]
pub(crate) struct Loader {
    pub resources: ResourceManager,
    pub scripts: Arc<SerializationContext>,
    pub types: Arc<DynTypeConstructorContainer>,
    pub data_folder: PathBuf,
    pub surfaces: Arc<crate::surfaces::Surfaces>,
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
        &["gltf", "glb", "fbx", "rgs"]
    }

    fn is_native_extension(&self, extension: &str) -> bool {
        extension.eq_ignore_ascii_case("rgs")
    }

    fn data_type_uuid(&self) -> Uuid {
        <Model as TypeUuidProvider>::type_uuid()
    }

    fn load(&self, path: PathBuf, io: Arc<dyn ResourceIo>) -> BoxedLoaderFuture {
        let loader = self.clone();
        Box::pin(async move {
            if !crate::is_model(&path) {
                return loader
                    .prefab(&path, &*io)
                    .await
                    .map(LoaderPayload::new)
                    .map_err(LoadError::new);
            }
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
    /// As the engine loads it, and then brought into step with the models in it.
    async fn prefab(self, path: &Path, io: &dyn ResourceIo) -> Result<Model, ModelLoadError> {
        let (loader, _) =
            SceneLoader::from_file(path, io, self.scripts, self.types, self.resources).await?;
        let mut scene = loader.finish().await;
        instance::refresh(&mut scene.graph);
        Ok(Model::new(NodeMapping::UseHandles, scene))
    }

    fn import(&self, files: &Files, io: &Arc<dyn ResourceIo>) -> fault::Result<Model> {
        let (mut scene, mut notes) = (Scene::new(), Notes::default());
        let root = scene.graph.get_root();
        scene.graph[root].set_name(files.file_name());
        if files.model.extension().is_some_and(|end| end.eq_ignore_ascii_case("fbx")) {
            fbx::import(files, io, &self.resources, &mut scene, &mut notes)?;
        } else {
            gltf::import(files, &self.surfaces, &mut scene.graph, &mut notes)?;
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
        graph.linear_iter_mut().for_each(crate::origin::stamp);
        graph.update_hierarchical_data();
        look::show_mirrored_surfaces(graph, |_| true);
        for warning in notes.warnings() {
            Log::warn(format!("{}: {warning}", files.file_name()));
        }
        notes.keep_on(&mut graph[root]);
        Ok(Model::new(NodeMapping::UseNames, scene))
    }
}
