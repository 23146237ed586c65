//! The colliders that follow the dents: one for each patch, so that a dent rebuilds only a few.

use super::{
    parts::{colliders, meshes_of},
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
    /// The designer's colliders that stand aside, what each collided with, and its shape.
    replaced: Vec<Handle<Node>>,
    filters: Vec<u32>,
    shapes: Vec<ColliderShape>,
    /// One for each patch, and then perhaps one for other meshes that the replaced ones had.
    added: Vec<Handle<Node>>,
    /// Those that have been given a new shape since this was last cleared.
    #[visit(skip)]
    pub rebuilt: Vec<Handle<Node>>,
}

impl Hull {
    pub fn is_on(&self) -> bool {
        !self.added.is_empty()
    }

    /// Replaces the colliders of `body` that belong to `meshes`. [`follow`](Self::follow) shapes them.
    pub fn put_on(
        &mut self,
        graph: &mut Graph,
        body: Handle<Node>,
        meshes: &[Handle<Node>],
        skin: &Skin,
    ) {
        let has_no_others =
            meshes_of(graph, body, body).iter().all(|mesh| meshes.contains(&mesh.handle()))
                && graph.traverse_iter(body).all(|(_, node)| !node.has_script::<super::Deformer>());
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
        let Some(pattern) = own.first() else { return };
        let material = MaterialResource::default();
        for patch in 0..skin.patch_count() {
            let surface = bare_surface(
                skin.patch_points(patch).count(),
                skin.patch_triangles(patch),
                &material,
            );
            let hidden = BaseBuilder::new()
                .with_name("Dented shape")
                .with_enabled(false)
                .with_visibility(false);
            let source =
                MeshBuilder::new(hidden).with_surfaces(vec![surface]).build(graph).to_base();
            let collider = self.add(graph, body, pattern, vec![GeometrySource(source)]);
            graph.link_nodes(source, collider);
        }
        let mut others = Vec::new();
        for collider in &own {
            if let ColliderShape::Trimesh(shape) = collider.shape() {
                others.extend(shape.sources.iter().filter(|source| !meshes.contains(&source.0)));
            }
            self.replaced.push(collider.handle());
            self.filters.push(collider.collision_groups().filter.0);
            self.shapes.push(collider.shape().clone());
            // The engine weighs all of a body's colliders again whenever one changes, so a mesh
            // that stands aside is cut down to one patch.
            let shape = match (collider.shape(), self.added.first()) {
                (ColliderShape::Trimesh(_), Some(&patch)) => graph[patch].as_collider().shape(),
                (shape, _) => shape,
            };
            set_aside(graph, collider.handle(), None, shape.clone());
        }
        if !others.is_empty() {
            self.add(graph, body, pattern, others);
        }
    }

    /// Gives the body its own colliders back.
    pub fn take_off(&mut self, graph: &mut Graph) {
        let Self { replaced, filters, shapes, added, .. } = std::mem::take(self);
        for ((collider, filter), shape) in replaced.into_iter().zip(filters).zip(shapes) {
            set_aside(graph, collider, Some(filter), shape);
        }
        for collider in added {
            if graph.is_valid_handle(collider) {
                graph.remove_node(collider);
            }
        }
    }

    /// Rebuilds the colliders of the patches that have moved, or with `all`, of every patch.
    pub fn follow(&mut self, graph: &mut Graph, body: Handle<Node>, skin: &mut Skin, all: bool) {
        // The engine bakes in whatever differs between a source's transform and its collider's
        // transform without scale. This undoes that.
        let scaled = lineage(graph, body)
            .fold(Matrix4::identity(), |below, node| node.local_transform().matrix() * below);
        let undo =
            scaled.try_inverse().unwrap_or_default() * graph.isometric_global_transform(body);
        for (patch, &collider) in (0..skin.patch_count()).zip(&self.added) {
            if skin.take_patch_change(patch) | all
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
        graph.link_nodes(collider, body);
        self.added.push(collider);
        collider
    }
}

/// Makes a collider meet nothing, or with its old `filter`, solid again. Disabling it would take
/// its children with it.
fn set_aside(graph: &mut Graph, collider: Handle<Node>, filter: Option<u32>, shape: ColliderShape) {
    if let Ok(collider) = graph.try_get_mut_of_type::<Collider>(collider) {
        let mut groups = collider.collision_groups();
        groups.filter = BitMask(filter.unwrap_or(0));
        collider.set_collision_groups(groups);
        collider.set_is_sensor(filter.is_none());
        collider.set_shape(shape);
    }
}
