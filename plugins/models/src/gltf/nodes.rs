//! A document's nodes, with their meshes and skins.

use super::{buffers::Buffers, meshes::Meshes, schema};
use crate::fault::{Limit, Result, damaged, item};
use fyrox::{
    core::{
        algebra::{Matrix4, Quaternion, UnitQuaternion},
        pool::Handle,
    },
    graph::SceneGraph,
    scene::{
        base::BaseBuilder,
        graph::Graph,
        mesh::{Mesh, MeshBuilder},
        node::Node,
        pivot::PivotBuilder,
        transform::{Transform, TransformBuilder},
    },
};
use std::collections::HashMap;

/// A skin, and a joint's inverse bind matrix in it.
type Binding = (usize, Matrix4<f32>);

/// For each node, the skins that it is a joint of.
fn bindings(buffers: &Buffers) -> Result<Vec<Vec<Binding>>> {
    let mut bindings = vec![Vec::new(); buffers.document.nodes.len()];
    for (index, skin) in buffers.document.skins.iter().enumerate() {
        let matrices = match skin.inverse_bind_matrices {
            Some(accessor) => {
                let count = buffers.accessor(accessor)?.count;
                Limit::NODES.check(count as u64)?;
                buffers.vectors::<16>(accessor, count)?
            }
            None => Vec::new(),
        };
        for (at, &joint) in skin.joints.iter().enumerate() {
            item(&bindings, joint, "node")?;
            let matrix =
                matrices.get(at).map_or(Matrix4::identity(), |it| Matrix4::from_column_slice(it));
            bindings[joint].push((index, matrix));
        }
    }
    Ok(bindings)
}

fn transform(node: &schema::Node) -> Result<Transform> {
    let (position, rotation, scale) = match node.matrix {
        Some(numbers) => {
            gltf::scene::Transform::Matrix { matrix: Matrix4::from_column_slice(&numbers).into() }
                .decomposed()
        }
        None => (node.translation, node.rotation, node.scale),
    };
    if !position.iter().chain(&scale).all(|number| number.is_finite()) {
        return Err(damaged(format_args!("the place of '{}' is not a number", node.name)));
    }
    // A matrix with a scale of 0 has no rotation.
    let rotation = Some(Quaternion::from(rotation)).filter(|rotation| rotation.norm().is_normal());
    Ok(TransformBuilder::new()
        .with_local_position(position.into())
        .with_local_rotation(rotation.map(UnitQuaternion::new_normalize).unwrap_or_default())
        .with_local_scale(scale.into())
        .build())
}

/// Returns the graph's node for each of the document's.
pub(super) fn build(
    buffers: &Buffers,
    meshes: &mut Meshes,
    graph: &mut Graph,
) -> Result<Vec<Handle<Node>>> {
    let (document, bindings) = (buffers.document, bindings(buffers)?);
    let (mut handles, mut joints_used, mut bones) = (Vec::new(), Vec::new(), HashMap::new());
    for (index, (node, bindings)) in document.nodes.iter().zip(bindings).enumerate() {
        let bind = bindings.first().map_or(Matrix4::identity(), |&(_, matrix)| matrix);
        let base = BaseBuilder::new()
            .with_name(&node.name)
            .with_local_transform(transform(node)?)
            .with_inv_bind_pose_transform(bind);
        let pieces = node.mesh.map_or(Ok(Vec::new()), |mesh| meshes.pieces(node, mesh))?;
        let (surfaces, joints): (Vec<_>, Vec<_>) = pieces.into_iter().unzip();
        let handle = graph.add_node(match node.mesh {
            Some(mesh) => MeshBuilder::new(base)
                .with_surfaces(surfaces)
                .with_blend_shapes(meshes.blend_shapes(node, mesh))
                .build_node(),
            None => PivotBuilder::new(base).build_node(),
        });
        // The engine keeps one inverse bind matrix on a node, so each other one gets a child.
        let mut holders = vec![(bind, handle)];
        for (skin, bind) in bindings {
            let known = holders.iter().find(|(held, _)| *held == bind).map(|&(_, holder)| holder);
            let holder = known.unwrap_or_else(|| {
                let base = BaseBuilder::new().with_name(format!("{}:{skin}", node.name));
                let child = PivotBuilder::new(base.with_inv_bind_pose_transform(bind)).build(graph);
                graph.link_nodes(child, handle);
                holders.push((bind, child.to_base()));
                child.to_base()
            });
            bones.insert((skin, index), holder);
        }
        handles.push(handle);
        joints_used.push(joints);
    }
    for ((node, &handle), joints_used) in document.nodes.iter().zip(&handles).zip(joints_used) {
        node.children.iter().for_each(|&child| graph.link_nodes(handles[child], handle));
        let (Some(skin), Ok(mesh)) = (node.skin, graph.try_get_mut_of_type::<Mesh>(handle)) else {
            continue;
        };
        let joints = &item(&document.skins, skin, "skin")?.joints;
        for (surface, used) in mesh.surfaces_mut().iter_mut().zip(joints_used) {
            let bone = |at| item(joints, at, "joint").map(|&joint| bones[&(skin, joint)]);
            *surface.bones = used.into_iter().map(bone).collect::<Result<_>>()?;
        }
    }
    hide_other_scenes(document, &handles, graph)?;
    Ok(handles)
}

/// They are kept, since a saved level may have them.
fn hide_other_scenes(
    document: &schema::Document,
    handles: &[Handle<Node>],
    graph: &mut Graph,
) -> Result<()> {
    if document.scenes.is_empty() {
        return Ok(());
    }
    let root = graph.get_root();
    for &node in handles {
        let is_inside_another = graph[node].parent() != root;
        graph[node].set_visibility(is_inside_another);
    }
    for &node in &item(&document.scenes, document.scene.unwrap_or(0), "scene")?.nodes {
        graph[*item(handles, node, "node")?].set_visibility(true);
    }
    Ok(())
}
