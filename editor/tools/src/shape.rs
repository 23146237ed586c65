//! The meshes that a part is made of, and their form.

use fulcrum_bodies::{lineage, pose};
use fulcrum_models::{ModelPart, drawn_meshes, for_each_triangle};
use fulcrum_protocol::{Form, prelude::*};
use fyrox::scene::mesh::Mesh;

/// The meshes at and below `root` that move with it: not those of another body, or of a mounted part.
pub fn own_meshes(graph: &Graph, root: Handle<Node>) -> Vec<&Mesh> {
    let is_apart =
        |node: &Node| node.cast::<RigidBody>().is_some() || node.has_script::<ModelPart>();
    let is_own = |mesh: &&Mesh| {
        !lineage(graph, mesh.handle()).take_while(|it| it.handle() != root).any(is_apart)
    };
    drawn_meshes(graph, root).filter(is_own).collect()
}

/// Of `node`, whose meshes are `own`. `others` are those of the rest of its model. None if it has no triangles.
pub fn form_of(graph: &Graph, node: Handle<Node>, own: &[&Mesh], others: &[&Mesh]) -> Option<Form> {
    let [own, others] = [own, others].map(|meshes| {
        let mut triangles = Vec::new();
        meshes.iter().for_each(|mesh| for_each_triangle(graph, mesh, |it| triangles.push(it)));
        triangles
    });
    Form::new(pose(graph, node), own, &others)
}
