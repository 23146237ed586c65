//! Refuses a document that asks for too much, from the counts that it declares.

use super::schema::{Document, Primitive};
use crate::fault::{Limit, Result, damaged, item};

fn total(counts: impl IntoIterator<Item = u64>) -> u64 {
    counts.into_iter().fold(0, u64::saturating_add)
}

pub(super) fn check(document: &Document) -> Result<()> {
    let count = |index: usize| document.accessors.get(index).map_or(0, |it| it.count as u64);
    let joints = total(document.skins.iter().map(|skin| skin.joints.len() as u64));
    Limit::NODES.check(joints.max(document.nodes.len() as u64))?;
    check_hierarchy(document)?;

    let (mut triangles, mut vertices) = (Vec::new(), Vec::new());
    let size = |primitive: &Primitive| {
        let points = primitive.attributes.values().copied().map(count).max().unwrap_or(0);
        let corners = primitive.indices.map_or(points, count);
        // Flat shading gives each corner a vertex, and each shape key is a copy of them all.
        let triangles = if primitive.mode > 4 { corners } else { corners / 3 };
        let is_flat = !primitive.attributes.contains_key("NORMAL");
        let points = if is_flat { points.max(triangles.saturating_mul(3)) } else { points };
        [triangles, points.saturating_mul(1 + primitive.targets.len() as u64)]
    };
    let sizes: Vec<_> = (document.meshes.iter())
        .map(|mesh| [0, 1].map(|which| total(mesh.primitives.iter().map(|it| size(it)[which]))))
        .collect();
    let mut is_counted = vec![false; sizes.len()];
    for node in &document.nodes {
        let Some(mesh) = node.mesh else { continue };
        let [own_triangles, own_vertices] = *item(&sizes, mesh, "mesh")?;
        let instancing = node.extensions.instancing.as_ref();
        let copies = instancing.and_then(|it| it.attributes.values().copied().map(count).max());
        triangles.push(own_triangles.max(1).saturating_mul(copies.unwrap_or(1)));
        if copies.is_some() || !std::mem::replace(&mut is_counted[mesh], true) {
            vertices.push(own_vertices.saturating_mul(copies.unwrap_or(1)));
        }
    }
    Limit::TRIANGLES.check(total(triangles))?;
    Limit::VERTICES.check(total(vertices))?;

    let channels = document.animations.iter().flat_map(|clip| {
        clip.channels.iter().filter_map(|channel| clip.samplers.get(channel.sampler))
    });
    Limit::KEYS.check(total(channels.map(|keys| count(keys.input).max(count(keys.output)))))?;
    let packed = document.buffer_views.iter().filter_map(|view| view.extensions.meshopt.as_ref());
    let unpacked = packed.map(|view| (view.count as u64).saturating_mul(view.byte_stride as u64));
    let stored = document.buffers.iter().filter(|buffer| buffer.uri.is_some());
    Limit::BYTES.check(total(unpacked).max(total(stored.map(|it| it.byte_length as u64))))
}

/// The engine walks a graph by recursion, which a loop or a long chain would overflow.
fn check_hierarchy(document: &Document) -> Result<()> {
    let mut has_parent = vec![false; document.nodes.len()];
    for &child in document.nodes.iter().flat_map(|node| &node.children) {
        item(&document.nodes, child, "node")?;
        if std::mem::replace(&mut has_parent[child], true) {
            return Err(damaged(format_args!("node {child} has two parents")));
        }
    }
    let mut generation: Vec<_> = (0..has_parent.len()).filter(|&node| !has_parent[node]).collect();
    let (mut reached, mut depth) = (0, 0);
    while !generation.is_empty() {
        (reached, depth) = (reached + generation.len(), depth + 1);
        generation =
            generation.iter().flat_map(|&it| document.nodes[it].children.clone()).collect();
    }
    if reached < document.nodes.len() {
        return Err(damaged("a node is its own ancestor"));
    }
    Limit::DEPTH.check(depth)
}
