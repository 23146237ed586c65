//! How heavy a level is to draw.

use crate::{piece, scenery::counts};
use fulcrum_bodies::lineage;
use fulcrum_protocol::prelude::*;
use fyrox::{
    fxhash::{FxHashMap, FxHashSet},
    renderer::{RenderPassStatistics, Renderer},
    scene::{
        light::{point::PointLight, spot::SpotLight},
        mesh::Mesh,
    },
};
use std::collections::BTreeSet;

/// What one eye would draw if it saw all of a level at once, after merging.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Weight {
    /// Draw calls, with one for each light, and those of lamps' shadows.
    pub calls: usize,
    /// Triangles, at the finest level of detail.
    pub triangles: usize,
    /// The same two for each model, prefab or light by itself. A merged call counts for the first that needs it.
    pub parts: Vec<(Handle<Node>, [usize; 2])>,
}

/// The outermost instance that a node is in, or else itself.
fn part_of(graph: &Graph, node: Handle<Node>, root: Handle<Node>) -> Handle<Node> {
    let above = lineage(graph, node).take_while(|it| it.handle() != root);
    above.filter(|it| it.is_resource_instance_root()).last().map_or(node, |it| it.handle())
}

impl Weight {
    /// Of what is below `root`. Global transforms must be current.
    pub fn of(graph: &Graph, root: Handle<Node>) -> Self {
        let free: FxHashSet<_> = piece::free_meshes(graph).map(|mesh| mesh.handle()).collect();
        let (mut keys, mut parts, mut casters) =
            (BTreeSet::new(), FxHashMap::<_, [usize; 2]>::default(), Vec::new());
        let shown = || {
            graph
                .traverse_iter(root)
                .filter(|(_, node)| node.global_visibility() && node.is_globally_enabled())
        };
        for (node, mesh) in
            shown().filter_map(|(handle, node)| Some((handle, node.cast::<Mesh>()?)))
        {
            let is_merged =
                free.contains(&node) && !(piece::is_large(mesh) && piece::is_mobile(graph, node));
            let merged = is_merged.then(|| piece::keys(mesh)).flatten();
            let calls = merged.map_or(mesh.surfaces().len(), |own| {
                own.into_iter().filter(|&key| keys.insert(key)).count()
            });
            let part = parts.entry(part_of(graph, node, root)).or_default();
            *part = [part[0] + calls, part[1] + counts(mesh)[1]];
            casters.extend(mesh.cast_shadows().then(|| (piece::bounds(mesh), calls)));
        }
        for (handle, node) in shown() {
            // A point light's shadow is drawn in six directions, and a caster is in about two of them.
            let point = node.cast::<PointLight>().map(|it| (it.radius(), 2));
            let Some((reach, views)) =
                point.or(node.cast::<SpotLight>().map(|it| (it.distance(), 1)))
            else {
                continue;
            };
            let near = casters.iter().filter(|it| {
                node.cast_shadows()
                    && crate::batch::distance(&it.0, &[node.global_position()]) < reach
            });
            parts.entry(part_of(graph, handle, root)).or_default()[0] +=
                1 + views * near.map(|it| it.1).sum::<usize>();
        }
        let mut parts: Vec<_> = parts.into_iter().collect();
        parts.sort_by_key(|(node, _)| node.index());
        let [calls, triangles] = [0, 1].map(|what| parts.iter().map(|it| it.1[what]).sum());
        Self { calls, triangles, parts }
    }
}

/// What the last frame drew, if this is called in every frame. The engine's own count leaves out a camera that draws off the window.
pub fn take_drawn(renderer: &mut Renderer) -> RenderPassStatistics {
    let mut drawn = renderer.get_statistics().geometry;
    let cameras =
        renderer.scene_data_map.values_mut().flat_map(|scene| scene.camera_data.values_mut());
    cameras.for_each(|camera| drawn += std::mem::take(&mut camera.statistics).geometry);
    drawn
}
