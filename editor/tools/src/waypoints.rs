//! Adds waypoints to a path.

use crate::{
    catalogue::PREFABS,
    commands::{add, commit},
    create::{NO_LEVEL, Outcome, instantiate},
    level::graph_mut,
};
use fulcrum_protocol::prelude::*;
use fyroxed_base::Editor;

/// Makes a last waypoint, at a point in the path's own space, outside of undo.
pub fn attach(editor: &mut Editor, path: Handle<Node>, at: Vector3<f32>) -> Outcome<Handle<Node>> {
    let waypoint = instantiate(editor, &std::path::Path::new(PREFABS).join("waypoint.rgs"))?;
    let graph = graph_mut(editor).ok_or(NO_LEVEL)?;
    graph.link_nodes(waypoint, path);
    let name = format!("Waypoint {}", graph[path].children().len());
    graph[waypoint].set_name(name);
    graph[waypoint].set_position(at);
    Ok(waypoint)
}

/// Leads `path` on to a point in the world, in one undo step.
pub fn extend(editor: &mut Editor, path: Handle<Node>, to: Vector3<f32>) -> Outcome {
    let to_path = graph_mut(editor).ok_or(NO_LEVEL)?[path].global_transform().try_inverse();
    let at = to_path.ok_or("the path has a scale of 0")?.transform_point(&to.into());
    let waypoint = attach(editor, path, at.coords)?;
    let step = add(graph_mut(editor).ok_or(NO_LEVEL)?, waypoint);
    commit(editor, "Add a waypoint", vec![step]);
    Ok(())
}

/// On the first waypoint, facing the second.
pub fn start_of(graph: &Graph, path: Handle<Node>) -> Option<Isometry3<f32>> {
    let [first, second] =
        graph[path].children().first_chunk()?.map(|node| graph[node].global_position());
    Some(Isometry3::new(first, Vector3::y() * (second - first).x.atan2((second - first).z)))
}
