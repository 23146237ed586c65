//! The assets that a scene uses.

use crate::{Problem, Severity};
use fulcrum_models::is_model;
use fulcrum_protocol::prelude::*;
use fyrox::{
    asset::{
        collect_used_resources, manager::ResourceManager, state::ResourceState,
        untyped::UntypedResource,
    },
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
    let ResourceState::LoadError { error, .. } = &asset.lock().state else { return None };
    Some(match path {
        Some(path) if is_model(&path) => format!("'{}' cannot be loaded: {error}", name(&path)),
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
