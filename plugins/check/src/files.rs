//! The assets that a scene uses.

use crate::{Problem, Severity};
use fulcrum_protocol::prelude::*;
use fyrox::{
    asset::{
        collect_used_resources, manager::ResourceManager, state::ResourceState,
        untyped::UntypedResource,
    },
    core::futures::executor::block_on,
    fxhash::FxHashSet,
    resource::model::Model,
};
use std::{collections::HashSet, path::Path};

/// Names each asset, used at or below `root`, that is missing or that the engine cannot use. Each is
/// named once, at the first node that needs it.
pub fn check_assets(
    graph: &Graph,
    root: Handle<Node>,
    resources: &ResourceManager,
) -> Vec<Problem> {
    let (mut seen, mut problems) = (HashSet::new(), Vec::new());
    for (_, node) in graph.traverse_iter(root) {
        let (mut pending, mut faults) = (used_by(node), Vec::new());
        while let Some(asset) = pending.pop() {
            if !seen.insert(asset.key()) {
                continue;
            }
            faults.extend(fault(&asset, resources));
            if let Some(model) = asset.try_cast::<Model>().filter(|_| asset.is_ok()) {
                pending.extend(model.data_ref().get_scene().graph.linear_iter().flat_map(used_by));
            }
        }
        faults.sort();
        problems
            .extend(faults.iter().map(|fault| Problem::new(Severity::Error, "Node", node, fault)));
    }
    problems
}

#[expect(clippy::mutable_key_type, reason = "the engine asks for this set")]
fn used_by(node: &Node) -> Vec<UntypedResource> {
    let mut used = FxHashSet::default();
    collect_used_resources(node, &mut used);
    used.extend(node.resource().map(|model| model.into_untyped()));
    used.into_iter().filter(|asset| !asset.is_embedded() || !asset.is_ok()).collect()
}

fn fault(asset: &UntypedResource, resources: &ResourceManager) -> Option<String> {
    let id = asset.resource_uuid();
    let path = resources.uuid_to_resource_path(id);
    if let Some(path) = &path
        && has_outside_images(path, resources)
    {
        return Some(format!(
            "'{}' keeps its textures in other files or as text, and the engine cannot bind those. Export it as one .glb file, with its images embedded.",
            name(path)
        ));
    }
    let ResourceState::LoadError { error, .. } = &asset.lock().state else { return None };
    Some(match path {
        Some(path) => {
            format!("'{}' cannot be loaded ({error}). Restore it, or export it again.", name(&path))
        }
        None => format!(
            "it uses an asset that is missing. Restore the file, with the .meta file that says {id}, or delete the node."
        ),
    })
}

fn name(path: &Path) -> std::path::Display<'_> {
    Path::new(path.file_name().unwrap_or_default()).display()
}

fn has_outside_images(path: &Path, resources: &ResourceManager) -> bool {
    let is_gltf = path
        .extension()
        .is_some_and(|end| end.eq_ignore_ascii_case("gltf") || end.eq_ignore_ascii_case("glb"));
    let bytes = is_gltf.then(|| block_on(resources.resource_io().load_file(path)).ok()).flatten();
    let model = bytes.and_then(|bytes| gltf::Gltf::from_slice_without_validation(&bytes).ok());
    model.is_some_and(|model| model.as_json().images.iter().any(|image| image.uri.is_some()))
}
