//! Fits colliders to a moving body's meshes: a box, a convex hull or a convex decomposition.

use crate::{
    commands::{add, commit, select},
    level::{Level, graph_mut, outline},
    outcome::{NO_LEVEL, Outcome},
    shape::{form_of, own_meshes},
};
use fulcrum_bodies::{is_below, mass, pose, set_local_pose};
use fulcrum_protocol::{Form, Rig, prelude::*};
use fyrox::{
    core::math::TriangleDefinition,
    scene::{
        base::BaseBuilder,
        collider::{Collider, ColliderShape, ConvexPolyhedronShape, GeometrySource},
        mesh::{
            MeshBuilder,
            buffer::{TriangleBuffer, VertexBuffer},
            surface::{SurfaceBuilder, SurfaceData, SurfaceResource},
            vertex::SimpleVertex,
        },
    },
};
use fyroxed_base::{Editor, command::Command, scene::commands::graph::DeleteSubGraphCommand};
use rapier3d::{
    parry::transformation::{
        try_convex_hull,
        vhacd::{VHACD, VHACDParameters},
    },
    prelude::{MassProperties, Vector},
};

/// More would slow the level's start, since the engine builds each again.
const MOST_PIECES: u32 = 16;
/// Metres. A flat hull is made this thick.
const THINNEST: f32 = 0.004;

#[derive(Clone, Copy, PartialEq)]
pub enum Fit {
    Box,
    Hull,
    Decomposition,
}

impl Fit {
    pub const ALL: [(Self, &str); 3] = [
        (Self::Box, "A box"),
        (Self::Hull, "A convex hull"),
        (Self::Decomposition, "A convex decomposition"),
    ];
}

type Hull = (Vec<Vector>, Vec<[u32; 3]>);

fn volume((points, triangles): &Hull) -> f32 {
    MassProperties::from_convex_polyhedron(1.0, points, triangles).mass()
}

/// In the form's frame.
fn hulls(form: &Form, fit: Fit) -> Vec<Hull> {
    let local =
        form.triangles.as_flattened().iter().map(|it| form.frame.inverse_transform_point(it));
    let points: Vec<_> = local.map(|point| Vector::from_array(point.into())).collect();
    let mut clouds = vec![points.clone()];
    if fit == Fit::Decomposition {
        let triangles: Vec<_> =
            (0..form.triangles.len() as u32).map(|it| [0, 1, 2].map(|at| 3 * it + at)).collect();
        let limits = VHACDParameters { max_convex_hulls: MOST_PIECES, ..Default::default() };
        clouds = VHACD::decompose(&limits, &points, &triangles, true)
            .compute_primitive_intersections(&points, &triangles);
    }
    let solid = |cloud: &[Vector]| {
        try_convex_hull(cloud).ok().filter(|it| it.1.len() >= 4 && volume(it) > 1e-9)
    };
    let thickened = |cloud: &[Vector]| {
        let shifts =
            Vector::AXES.into_iter().flat_map(|axis| [axis, -axis]).map(|it| it * THINNEST / 2.0);
        solid(
            &shifts
                .flat_map(|shift| cloud.iter().map(move |&point| point + shift))
                .collect::<Vec<_>>(),
        )
    };
    clouds.iter().filter_map(|cloud| solid(cloud).or_else(|| thickened(cloud))).collect()
}

/// Adds colliders that weigh `kilograms` together, and returns them.
fn add_colliders(
    graph: &mut Graph,
    body: Handle<Node>,
    form: &Form,
    fit: Fit,
    kilograms: f32,
) -> Vec<Handle<Node>> {
    let add = |graph: &mut Graph, node| {
        let node = graph.add_node(node);
        graph.link_nodes(node, body);
        set_local_pose(graph, node, pose(graph, body).inv_mul(&form.frame));
        graph.update_hierarchical_data_for_descendants(node);
        node
    };
    let hulls = if fit == Fit::Box { Vec::new() } else { hulls(form, fit) };
    if hulls.is_empty() {
        let half = form.size / 2.0;
        return vec![add(
            graph,
            Rig::collider(
                ColliderShape::cuboid(half.x, half.y, half.z),
                kilograms / form.size.product(),
            ),
        )];
    }
    let density = kilograms / hulls.iter().map(volume).sum::<f32>();
    // The engine's only convex shape is made from a mesh, so each hull is kept as one that is not drawn.
    let add_hull = |(points, triangles): Hull| {
        let node = add(graph, Rig::collider(ColliderShape::default(), density));
        // The engine measures that mesh from where the collider would be if nothing above it were scaled.
        let to_mesh = graph[node].global_transform().try_inverse().unwrap_or_default()
            * graph.isometric_global_transform(node);
        let vertex = |point: Vector| SimpleVertex {
            position: to_mesh.transform_point(&point.to_array().into()).coords,
        };
        let vertices = VertexBuffer::new(points.len(), points.into_iter().map(vertex).collect())
            .unwrap_or_default();
        let data = SurfaceData::new(
            vertices,
            TriangleBuffer::new(triangles.into_iter().map(TriangleDefinition).collect()),
        );
        let mesh = MeshBuilder::new(BaseBuilder::new().with_name("Hull").with_visibility(false));
        let mesh = mesh
            .with_surfaces(vec![SurfaceBuilder::new(SurfaceResource::new_embedded(data)).build()])
            .build(graph);
        graph.link_nodes(mesh, node);
        let geometry_source = GeometrySource(mesh.to_base());
        graph[node]
            .as_collider_mut()
            .set_shape(ColliderShape::Polyhedron(ConvexPolyhedronShape { geometry_source }));
        node
    };
    hulls.into_iter().map(add_hull).collect()
}

/// Replaces the colliders of the selected moving body, in one undo step. Its mass stays the same.
pub fn refit(editor: &mut Editor, fit: Fit) -> Outcome {
    let level = Level::of(editor).ok_or(NO_LEVEL)?;
    let graph = level.graph;
    let is_moving = |node: &Node| {
        node.cast::<RigidBody>().is_some_and(|it| it.body_type() != RigidBodyType::Static)
    };
    // A screw's body is below it.
    let body = level.selected(|node| {
        is_moving(node)
            || node.children().iter().any(|&it| is_moving(&graph[it]) && node.script_count() > 0)
    });
    let body = body.and_then(|node| {
        [node]
            .into_iter()
            .chain(node.children().iter().map(|&it| &graph[it]))
            .find(|it| is_moving(it))
    });
    let body = body.ok_or("select a moving body first, such as a thing to carry or a mover")?;
    let old: Vec<_> =
        body.children().iter().copied().filter(|&it| graph.has_component::<Collider>(it)).collect();
    if old.iter().any(|&it| graph[it].resource().is_some()) {
        return Err(format!(
            "the collider of '{}' is its prefab's. Open the prefab, and fit it there",
            body.name()
        )
        .into());
    }
    let wheels = outline(body).map(|it| it.description().moving_parts).unwrap_or_default();
    let mut meshes = own_meshes(graph, body.handle());
    meshes.retain(|mesh| !wheels.iter().any(|&wheel| is_below(graph, mesh.handle(), wheel)));
    let form = form_of(graph, body.handle(), &meshes, &[])
        .ok_or_else(|| format!("'{}' has no mesh", body.name()))?;
    let own = body.cast::<RigidBody>().map_or(0.0, RigidBody::mass);
    let kilograms = mass(graph, body.handle()).map_or(0.0, |total| total - own);
    let (body, selected) = (body.handle(), level.selected[0]);
    let loses_selection = old.iter().any(|&it| is_below(graph, selected, it));

    let graph = graph_mut(editor).ok_or(NO_LEVEL)?;
    let mut steps: Vec<_> = loses_selection.then(|| select(body)).into_iter().collect();
    steps.extend(old.into_iter().map(|it| Command::new(DeleteSubGraphCommand::new(it))));
    let new = add_colliders(graph, body, &form, fit, kilograms);
    steps.extend(new.into_iter().map(|it| add(graph, it)));
    commit(editor, "Fit a collider", steps);
    Ok(())
}
