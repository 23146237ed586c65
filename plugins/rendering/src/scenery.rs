//! Draws a scene's still meshes as a few merged ones.
//!
//! Nothing says what will move, so each mesh is watched. One that changes is drawn by itself from that frame on,
//! and a detail is merged again once it has been still for a while.

use crate::{
    batch::{self, Batch, HEAVY, SPECK},
    field::Triangles,
    piece::{self, Key, Look, diameter, set_drawn},
};
use fulcrum_protocol::{PlaySpace, prelude::*};
use fyrox::{
    core::math::aabb::AxisAlignedBoundingBox,
    fxhash::FxHashSet,
    scene::{
        camera::Camera,
        mesh::{Mesh, buffer::VertexAttributeUsage},
    },
};
use std::{collections::BTreeMap, sync::Arc};

/// Frames for which a detail is still before it is merged again.
const SETTLING: u32 = 90;
/// The most vertices that are copied, in all and into a batch of details, which must be quick to make again.
const MOST_VERTICES: usize = 3_000_000;
const MOST_IN_DETAILS: usize = 150_000;
/// Metres across the smallest thing that shades its neighbours, and the most triangles that do.
const SHADING_SIZE: f32 = 0.5;
const MOST_SHADING: usize = 1_000_000;

struct Piece {
    node: Handle<Node>,
    look: Look,
    bounds: AxisAlignedBoundingBox,
    /// One for each surface, while it is merged.
    keys: Vec<Key>,
    still_for: u32,
    /// In world space, while it has never moved.
    shade: Option<Triangles>,
}

/// The merged meshes of one scene.
#[derive(Default)]
pub struct Scenery {
    pieces: Vec<Piece>,
    batches: BTreeMap<Key, Batch>,
    /// The player's, which in a headset is switched off and stands for the eyes.
    camera: Handle<Node>,
    other_cameras: Vec<Handle<Node>>,
    /// Where those are that draw, the player's first. None if there is no player.
    eyes: Vec<Vector3<f32>>,
    /// From cameras, for this frame.
    hidden: Vec<Handle<Node>>,
    /// How many nodes the scene had when it was last searched.
    nodes: u32,
    is_merging: bool,
    /// Counts the changes to what shades its neighbours.
    pub(crate) shade_changes: u32,
}

fn mesh(graph: &Graph, node: Handle<Node>) -> Option<&Mesh> {
    graph.try_get_node(node).ok()?.cast()
}

/// Its vertices and its triangles.
pub(crate) fn counts(mesh: &Mesh) -> [usize; 2] {
    let of = |surface: &fyrox::scene::mesh::surface::Surface| {
        let data = surface.data_ref().data_ref();
        data.as_loaded_ref().map_or([0; 2], |it| {
            [it.vertex_buffer.vertex_count() as usize, it.geometry_buffer.len()]
        })
    };
    mesh.surfaces().iter().map(of).fold([0; 2], |sum, it| [sum[0] + it[0], sum[1] + it[1]])
}

fn world_triangles(mesh: &Mesh) -> Triangles {
    let (mut triangles, transform) = (Vec::new(), mesh.global_transform());
    for surface in mesh.surfaces() {
        let data = surface.data_ref().data_ref();
        let Some(places) =
            data.vertex_buffer.attribute_view::<[f32; 3]>(VertexAttributeUsage::Position)
        else {
            continue;
        };
        let corner = |index: u32| {
            Some(transform.transform_point(&(*places.get(index as usize)?).into()).coords)
        };
        triangles.extend(
            data.geometry_buffer
                .iter()
                .filter_map(|it| Some([corner(it.0[0])?, corner(it.0[1])?, corner(it.0[2])?])),
        );
    }
    Arc::new((piece::bounds(mesh), triangles))
}

impl Scenery {
    /// Merges all that it can, unless it is only to shade.
    pub fn new(graph: &mut Graph, is_merging: bool) -> Self {
        graph.update_hierarchical_data();
        let mut scenery = Self { is_merging, ..Self::default() };
        scenery.search(graph);
        let (mut shading, mut wanted) = (0, BTreeMap::<_, Vec<_>>::new());
        for (index, piece) in scenery.pieces.iter_mut().enumerate().filter(|it| it.1.look.is_drawn)
        {
            let Some((mesh, keys)) =
                mesh(graph, piece.node).and_then(|it| Some((it, piece::keys(it)?)))
            else {
                continue;
            };
            let (triangles, is_mobile) = (counts(mesh)[1], piece::is_mobile(graph, piece.node));
            if !is_mobile
                && diameter(&piece.bounds) >= SHADING_SIZE
                && shading + triangles <= MOST_SHADING
            {
                (piece.shade, shading) = (Some(world_triangles(mesh)), shading + triangles);
            }
            if is_merging && !(is_mobile && piece::is_large(mesh)) {
                keys.iter().for_each(|&key| wanted.entry(key).or_default().push(index));
                piece.still_for = SETTLING;
            }
        }
        // A mesh with a material of its own gains only if it is heavy enough to have a simpler self.
        let mut joining: Vec<_> = wanted
            .iter()
            .flat_map(|(key, pieces)| {
                let is_heavy = || {
                    key.is_large
                        && mesh(graph, scenery.pieces[pieces[0]].node)
                            .is_some_and(|it| counts(it)[1] >= HEAVY)
                };
                pieces.iter().copied().take(if pieces.len() > 1 || is_heavy() {
                    usize::MAX
                } else {
                    0
                })
            })
            .collect();
        joining.sort_unstable();
        joining.dedup();
        scenery.merge(graph, &joining);
        scenery
    }

    /// Finds the cameras, and the meshes that are new.
    fn search(&mut self, graph: &Graph) {
        self.nodes = graph.node_count();
        let space =
            graph.linear_iter().find_map(|node| node.try_get_script_component::<PlaySpace>());
        self.camera = space.map(|space| space.camera).unwrap_or_default();
        let cameras = graph.linear_iter().filter(|node| node.is_camera());
        self.other_cameras =
            cameras.map(|it| it.handle()).filter(|&it| it != self.camera).collect();
        let known: FxHashSet<_> = self.pieces.iter().map(|it| it.node).collect();
        let new = piece::free_meshes(graph)
            .filter(|mesh| !known.contains(&mesh.handle()) && mesh.name() != batch::NAME);
        self.pieces.extend(new.map(|mesh| Piece {
            node: mesh.handle(),
            look: Look::of(mesh),
            bounds: piece::bounds(mesh),
            keys: Vec::new(),
            still_for: 0,
            shade: None,
        }));
    }

    /// Adds the pieces with these indices to their batches, which are made afresh.
    fn merge(&mut self, graph: &mut Graph, joining: &[usize]) {
        let mut parts = BTreeMap::<Key, Vec<_>>::new();
        let mut sizes = BTreeMap::<Key, usize>::new();
        let size = |piece: &Piece| mesh(graph, piece.node).map_or(0, |it| counts(it)[0]);
        self.pieces.iter().for_each(|piece| {
            piece.keys.iter().for_each(|&key| *sizes.entry(key).or_default() += size(piece))
        });
        let mut total: usize = self.pieces.iter().filter(|it| !it.keys.is_empty()).map(size).sum();
        for &index in joining {
            let piece = &mut self.pieces[index];
            let (keys, size) =
                (mesh(graph, piece.node).and_then(piece::keys).unwrap_or_default(), size(piece));
            let has_room =
                |key: &Key| key.is_large || sizes.get(key).unwrap_or(&0) + size <= MOST_IN_DETAILS;
            if total + size <= MOST_VERTICES && keys.iter().all(has_room) {
                total += size;
                keys.iter().for_each(|&key| *sizes.entry(key).or_default() += size);
                parts.extend(keys.iter().map(|&key| (key, Vec::new())));
                piece.keys = keys;
            }
        }
        for piece in &self.pieces {
            for (surface, key) in piece.keys.iter().enumerate() {
                parts.get_mut(key).into_iter().for_each(|parts| parts.push((piece.node, surface)));
            }
        }
        for (key, parts) in parts {
            if let Some(old) = self
                .batches
                .remove(&key)
                .map(|it| it.node())
                .filter(|&it| graph.is_valid_handle(it))
            {
                graph.remove_node(old);
            }
            self.batches.extend(Batch::new(graph, &parts, key).map(|batch| (key, batch)));
        }
        self.nodes = graph.node_count();
    }

    /// Call it before each frame is drawn.
    pub fn update(&mut self, graph: &mut Graph) {
        self.end_frame(graph);
        if self.nodes != graph.node_count() {
            self.search(graph);
        }
        self.find_eyes(graph);
        self.notice_changes(graph);
        if !self.is_merging {
            return;
        }
        self.merge_settled(graph);
        let is_hidden = |piece: &&Piece| {
            let is_merged = !piece.keys.is_empty()
                && piece.keys.iter().all(|key| self.batches.contains_key(key));
            // The bounds of what cannot be merged, such as a skinned mesh, say little of its size.
            let is_speck = || {
                diameter(&piece.bounds) < SPECK * batch::distance(&piece.bounds, &self.eyes)
                    && mesh(graph, piece.node).and_then(piece::keys).is_some()
            };
            piece.look.is_drawn && (is_merged || is_speck())
        };
        self.hidden.extend(self.pieces.iter().filter(is_hidden).map(|piece| piece.node));
        self.hidden.iter().for_each(|&node| set_drawn(graph, node, false));
        self.batches.values_mut().for_each(|batch| batch.show(graph, &self.eyes));
    }

    /// Call it when the frame has been drawn, so that a script which reads or copies a mesh finds it as it left it.
    pub fn end_frame(&mut self, graph: &mut Graph) {
        self.hidden.drain(..).for_each(|node| set_drawn(graph, node, true));
    }

    fn find_eyes(&mut self, graph: &Graph) {
        self.eyes.clear();
        let Ok(own) = graph.try_get_node(self.camera) else { return };
        let others = self.other_cameras.iter().flat_map(|&it| graph.try_get_of_type::<Camera>(it));
        let drawing = others.filter(|it| it.is_enabled() && it.is_globally_enabled());
        self.eyes.push(own.global_position());
        self.eyes.extend(drawing.map(|it| it.global_position()));
    }

    fn notice_changes(&mut self, graph: &Graph) {
        self.pieces.retain_mut(|piece| {
            let mesh = mesh(graph, piece.node);
            let look = mesh.map(Look::of);
            if look == Some(piece.look) {
                piece.still_for = piece.still_for.saturating_add(1);
                return true;
            }
            for key in piece.keys.drain(..) {
                self.batches
                    .get_mut(&key)
                    .into_iter()
                    .for_each(|batch| batch.leave_out(piece.node));
            }
            // A dent, or a material of its own, leaves it much where it was.
            let has_gone =
                look.is_none_or(|it| !it.is_drawn || it.transform != piece.look.transform);
            self.shade_changes += u32::from(piece.shade.take_if(|_| has_gone).is_some());
            let Some((mesh, look)) = mesh.zip(look) else { return false };
            (piece.look, piece.bounds, piece.still_for) = (look, piece::bounds(mesh), 0);
            true
        });
    }

    /// One batch of details in a frame, and only where that saves a call.
    fn merge_settled(&mut self, graph: &mut Graph) {
        let waiting = |least: u32| {
            let is_waiting = move |it: &(usize, &Piece)| {
                it.1.keys.is_empty()
                    && it.1.look.is_drawn
                    && (least..=SETTLING).contains(&it.1.still_for)
            };
            let keyed = self.pieces.iter().enumerate().filter(is_waiting);
            keyed.filter_map(|(index, piece)| {
                Some((
                    index,
                    *piece::keys(mesh(graph, piece.node)?)?.first().filter(|it| !it.is_large)?,
                ))
            })
        };
        let settled: Vec<_> = waiting(SETTLING).collect();
        let is_worth_it = |key: &Key| {
            self.batches.contains_key(key) || settled.iter().filter(|it| it.1 == *key).count() > 1
        };
        let Some(key) = settled.iter().map(|it| it.1).find(is_worth_it) else { return };
        // Those that have nearly settled go with them, so that the batch is not made again and again.
        let joining: Vec<_> =
            waiting(SETTLING / 2).filter(|it| it.1 == key).map(|it| it.0).collect();
        settled.iter().filter(|it| it.1 != key).for_each(|it| self.pieces[it.0].still_for -= 1);
        self.merge(graph, &joining);
    }

    pub(crate) fn eye(&self) -> Option<Vector3<f32>> {
        self.eyes.first().copied()
    }

    /// What shades its neighbours.
    pub(crate) fn shades(&self) -> Vec<Triangles> {
        self.pieces.iter().filter_map(|piece| piece.shade.clone()).collect()
    }
}
