//! The colliders that follow the dents: one for each patch, so that a dent rebuilds only a few.
//!
//! What slides over triangles can catch on their edges, so the designer's own colliders stay solid
//! for as long as there is no dent. The engine visits every node in every step, so at rest the patches are
//! folded into one of those.

use super::{
    parts::{colliders, is_deformer, meshes_of},
    surfaces::{bare_surface, place_vertices},
};
use crate::Skin;
use fulcrum_bodies::{lineage, local_pose};
use fulcrum_protocol::prelude::*;
use fyrox::{
    core::algebra::Matrix4,
    material::MaterialResource,
    scene::{
        base::BaseBuilder,
        collider::{BitMask, Collider, ColliderBuilder, ColliderShape, GeometrySource},
        mesh::{Mesh, MeshBuilder},
    },
};

/// Metres outside the mesh's bounds within which a collider's middle makes it that mesh's.
const MARGIN: f32 = 0.05;

/// It is saved, so that a scene saved in play can be given its own colliders back.
#[derive(Clone, Debug, Default, Visit)]
#[visit(optional)]
pub(super) struct Hull {
    /// The designer's colliders that stand aside for a dent, what each collided with, and its shape.
    replaced: Vec<Handle<Node>>,
    filters: Vec<u32>,
    shapes: Vec<ColliderShape>,
    /// One for each patch, and then perhaps one for other meshes that the replaced ones had.
    added: Vec<Handle<Node>>,
    /// Whether the dented shape is the solid one, and whether the first replaced collider has all of that.
    #[visit(skip)]
    is_on: bool,
    #[visit(skip)]
    is_folded: bool,
    /// Whether some patches have no collider yet, and how many have been shaped.
    #[visit(skip)]
    is_growing: bool,
    #[visit(skip)]
    shaped: usize,
    /// Those that have been given a new shape since this was last cleared.
    #[visit(skip)]
    pub rebuilt: Vec<Handle<Node>>,
}

impl Hull {
    pub fn is_on(&self) -> bool {
        self.is_on
    }

    /// Finds the colliders of `body` that belong to `meshes`. [`grow`](Self::grow) makes others to
    /// replace them, and [`switch`](Self::switch) makes those solid.
    pub fn prepare(
        &mut self,
        graph: &mut Graph,
        body: Handle<Node>,
        meshes: &[Handle<Node>],
        skin: &Skin,
    ) {
        let has_no_others =
            meshes_of(graph, body, body).iter().all(|mesh| meshes.contains(&mesh.handle()))
                && graph.traverse_iter(body).all(|(_, node)| !is_deformer(node));
        let [low, high] = skin.bounds();
        let own: Vec<Collider> = colliders(graph, body)
            .filter(|collider| !collider.is_sensor() && collider.is_enabled())
            .filter(|collider| match collider.shape() {
                _ if has_no_others => true,
                ColliderShape::Trimesh(shape) => {
                    shape.sources.iter().any(|source| meshes.contains(&source.0))
                }
                ColliderShape::Polyhedron(shape) => meshes.contains(&shape.geometry_source.0),
                _ => {
                    let middle = local_pose(graph, collider.handle()).translation.vector;
                    (middle.sup(&low).inf(&high) - middle).norm() <= MARGIN
                }
            })
            .cloned()
            .collect();
        for collider in &own {
            self.replaced.push(collider.handle());
            self.filters.push(collider.collision_groups().filter.0);
            self.shapes.push(collider.shape().clone());
        }
        self.is_growing = !own.is_empty();
    }

    pub fn is_growing(&self) -> bool {
        self.is_growing
    }

    /// Makes the colliders of up to `most` more patches. [`follow`](Self::follow) shapes them.
    pub fn grow(
        &mut self,
        graph: &mut Graph,
        body: Handle<Node>,
        meshes: &[Handle<Node>],
        skin: &Skin,
        most: usize,
    ) {
        let first = self.replaced.first().filter(|_| self.is_growing || self.is_folded);
        let Some(pattern) =
            first.and_then(|&it| graph.try_get_of_type::<Collider>(it).ok()).cloned()
        else {
            self.is_growing = false;
            return;
        };
        let material = MaterialResource::default();
        for patch in (self.added.len()..skin.patch_count()).take(most) {
            let surface = bare_surface(
                skin.patch_points(patch).count(),
                skin.patch_triangles(patch),
                &material,
            );
            let hidden = BaseBuilder::new()
                .with_name("Dented shape")
                .with_enabled(false)
                .with_visibility(false);
            let source = MeshBuilder::new(hidden.with_frustum_culling(false))
                .with_surfaces(vec![surface])
                .build(graph)
                .to_base();
            let collider = self.add(graph, body, &pattern, vec![GeometrySource(source)]);
            graph.link_nodes(source, collider);
            graph.update_hierarchical_data_for_descendants(collider);
        }
        self.is_growing = self.added.len() < skin.patch_count();
        let others = self.other_sources(meshes);
        if !self.is_growing && !others.is_empty() {
            self.add(graph, body, &pattern, others);
        }
    }

    /// What the replaced colliders were made from, besides `meshes`.
    fn other_sources(&self, meshes: &[Handle<Node>]) -> Vec<GeometrySource> {
        let sources = |shape: &ColliderShape| match shape {
            ColliderShape::Trimesh(shape) => shape.sources.clone(),
            _ => Vec::new(),
        };
        self.shapes.iter().flat_map(sources).filter(|it| !meshes.contains(&it.0)).collect()
    }

    /// Makes the added colliders solid in place of the designer's, or the reverse.
    pub fn switch(&mut self, graph: &mut Graph, is_on: bool) {
        let is_on = is_on && !self.added.is_empty();
        if self.is_growing || (self.is_on, self.is_folded) == (is_on, false) {
            return;
        }
        for &collider in &self.added {
            set_filter(graph, collider, self.filters.first().copied().filter(|_| is_on));
        }
        self.set_aside(graph, is_on);
    }

    fn set_aside(&mut self, graph: &mut Graph, is_aside: bool) {
        (self.is_on, self.is_folded) = (is_aside, false);
        for ((&collider, &filter), shape) in
            self.replaced.iter().zip(&self.filters).zip(&self.shapes)
        {
            set_filter(graph, collider, (!is_aside).then_some(filter));
            let Ok(collider) = graph.try_get_mut_of_type::<Collider>(collider) else { continue };
            // The engine weighs all of a body's colliders again whenever one changes, and a mesh is slow to weigh.
            if [shape, collider.shape()].iter().any(|it| matches!(it, ColliderShape::Trimesh(_))) {
                let is_stand_in = is_aside && matches!(shape, ColliderShape::Trimesh(_));
                collider.set_shape(if is_stand_in {
                    ColliderShape::ball(0.01)
                } else {
                    shape.clone()
                });
            }
        }
    }

    /// Removes the patches, and gives the first replaced collider the shape that is drawn. [`grow`](Self::grow)
    /// makes them again.
    pub fn fold(&mut self, graph: &mut Graph, meshes: &[Handle<Node>]) {
        let first = self.replaced.first().copied().unwrap_or_default();
        let is_due = self.is_on && !self.is_folded && self.other_sources(meshes).is_empty();
        if is_due && let Ok(collider) = graph.try_get_mut_of_type::<Collider>(first) {
            collider.set_shape(ColliderShape::trimesh(
                meshes.iter().copied().map(GeometrySource).collect(),
            ));
            set_filter(graph, first, self.filters.first().copied());
            self.remove_added(graph);
            (self.is_folded, self.shaped) = (true, 0);
        }
    }

    fn remove_added(&mut self, graph: &mut Graph) {
        for collider in self.added.drain(..) {
            if graph.is_valid_handle(collider) {
                graph.remove_node(collider);
            }
        }
    }

    /// Gives the body its own colliders back, and removes the added ones.
    pub fn take_off(&mut self, graph: &mut Graph) {
        self.set_aside(graph, false);
        self.remove_added(graph);
        *self = Self::default();
    }

    /// Rebuilds the colliders of the patches that have moved, or are new.
    pub fn follow(&mut self, graph: &mut Graph, body: Handle<Node>, skin: &mut Skin) {
        // The engine bakes in whatever differs between a source's transform and its collider's
        // transform without scale. This undoes that.
        let scaled = lineage(graph, body)
            .fold(Matrix4::identity(), |below, node| node.local_transform().matrix() * below);
        let undo =
            scaled.try_inverse().unwrap_or_default() * graph.isometric_global_transform(body);
        let shaped = std::mem::replace(&mut self.shaped, self.added.len());
        for (patch, &collider) in (0..skin.patch_count()).zip(&self.added) {
            if skin.take_patch_change(patch) | (patch >= shaped)
                && let Ok(collider) = graph.try_get_mut_of_type::<Collider>(collider)
            {
                collider.shape_mut();
                self.rebuilt.push(collider.handle());
                let source = collider.children().first().copied().unwrap_or_default();
                for surface in graph.try_get_of_type::<Mesh>(source).map_or(&[][..], Mesh::surfaces)
                {
                    let places = skin.patch_points(patch);
                    place_vertices(
                        surface,
                        places.map(|place| undo.transform_point(&place.into()).coords),
                    );
                }
            }
        }
    }

    fn add(
        &mut self,
        graph: &mut Graph,
        body: Handle<Node>,
        pattern: &Collider,
        sources: Vec<GeometrySource>,
    ) -> Handle<Node> {
        // With any other density, the engine spends most of a rebuild on working out a mass.
        let collider = ColliderBuilder::new(BaseBuilder::new().with_name("Dented collider"))
            .with_shape(ColliderShape::trimesh(sources))
            .with_density(Some(0.0))
            .with_friction(pattern.friction())
            .with_friction_combine_rule(pattern.friction_combine_rule())
            .with_restitution(pattern.restitution())
            .with_restitution_combine_rule(pattern.restitution_combine_rule())
            .with_collision_groups(pattern.collision_groups())
            .with_solver_groups(pattern.solver_groups())
            .build(graph)
            .to_base();
        set_filter(graph, collider, None);
        graph.link_nodes(collider, body);
        self.added.push(collider);
        collider
    }
}

/// Makes a collider solid to what `filter` names, or with none, makes it meet nothing. Disabling it
/// would take its children with it.
fn set_filter(graph: &mut Graph, collider: Handle<Node>, filter: Option<u32>) {
    if let Ok(collider) = graph.try_get_mut_of_type::<Collider>(collider) {
        let mut groups = collider.collision_groups();
        groups.filter = BitMask(filter.unwrap_or(0));
        collider.set_collision_groups(groups);
        collider.set_is_sensor(filter.is_none());
    }
}
