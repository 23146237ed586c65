//! Adds waypoints to a path.

use crate::{
    catalogue,
    commands::{add, commit},
    level::{graph_mut, instantiate, outline},
    outcome::{NO_LEVEL, Outcome},
};
use fulcrum_protocol::prelude::*;
use fyroxed_base::Editor;

fn point_prefab(node: &Node) -> Option<&'static str> {
    outline(node)?.description().point_prefab
}

/// Whether the node's children are the points of a route.
pub fn is_path(node: &Node) -> bool {
    point_prefab(node).is_some()
}

/// Makes a last waypoint, at a point in the path's own space, outside of undo.
pub fn attach(editor: &mut Editor, path: Handle<Node>, at: Vector3<f32>) -> Outcome<Handle<Node>> {
    let stem =
        point_prefab(&graph_mut(editor).ok_or(NO_LEVEL)?[path]).ok_or("that is not a path")?;
    let waypoint = instantiate(editor, &catalogue::prefab(stem))?;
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
