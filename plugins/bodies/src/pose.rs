//! Exact poses of nodes. The engine's own `global_rotation` goes through its unreliable fit.

use fyrox::{
    core::{
        algebra::{
            Isometry3, Matrix3, Matrix4, Point3, Quaternion, Rotation3, UnitQuaternion, Vector3,
        },
        pool::Handle,
    },
    graph::SceneGraph,
    scene::{
        graph::Graph,
        node::Node,
        transform::{Transform, TransformBuilder},
    },
};

/// The position and rotation in a transform, without its scale, shear or mirroring.
pub fn rigid_part(matrix: &Matrix4<f32>) -> Isometry3<f32> {
    let column = |index| matrix.column(index).xyz();
    let rotation = column(2).try_normalize(1e-12).and_then(|z: Vector3<f32>| {
        let x = column(1).cross(&z).try_normalize(1e-12)?;
        let basis = Rotation3::from_matrix_unchecked(Matrix3::from_columns(&[x, z.cross(&x), z]));
        Some(UnitQuaternion::new_normalize(*UnitQuaternion::from_rotation_matrix(&basis)))
    });
    Isometry3::from_parts(column(3).into(), rotation.unwrap_or_default())
}

/// A node's transform that is as near to `matrix` as one without shear can be. Every value in it
/// overrides a prefab's or a model's.
pub fn transform_of(matrix: &Matrix4<f32>) -> Transform {
    let pose = rigid_part(matrix);
    TransformBuilder::new()
        .with_local_position(pose.translation.vector)
        .with_local_rotation(pose.rotation)
        .with_local_scale((pose.inverse().to_homogeneous() * matrix).diagonal().xyz())
        .build()
}

/// The rotation that a child of `parent` needs, for its [`rigid_part`] to have the rotation `world`.
pub fn rotation_below(parent: &Matrix4<f32>, world: UnitQuaternion<f32>) -> UnitQuaternion<f32> {
    let turn = rigid_part(parent).rotation.inverse() * world;
    if parent.fixed_view::<3, 3>(0, 0).determinant() >= 0.0 {
        return turn;
    }
    // A rigid part leaves out a mirror in X, and turns about Y and Z go the other way in that.
    UnitQuaternion::new_unchecked(Quaternion::new(turn.w, turn.i, -turn.j, -turn.k))
}

/// A node's world pose at the start of this step. A missing node is at the origin.
pub fn pose(graph: &Graph, node: Handle<Node>) -> Isometry3<f32> {
    graph
        .try_get_node(node)
        .map_or_else(|_| Isometry3::identity(), |node| rigid_part(&node.global_transform()))
}

/// A node's world pose with the changes made so far in this step: where it will be drawn.
pub fn drawn_pose(graph: &Graph, node: Handle<Node>) -> Isometry3<f32> {
    rigid_part(
        &lineage(graph, node)
            .fold(Matrix4::identity(), |below, node| node.local_transform().matrix() * below),
    )
}

/// A node's position and rotation in its parent's space.
pub fn local_pose(graph: &Graph, node: Handle<Node>) -> Isometry3<f32> {
    graph.try_get_node(node).map_or_else(
        |_| Isometry3::identity(),
        |node| {
            let local = node.local_transform();
            Isometry3::from_parts((**local.position()).into(), **local.rotation())
        },
    )
}

/// Sets a node's position and rotation in its parent's space. A missing node, or a pose that is
/// not finite, is ignored.
pub fn set_local_pose(graph: &mut Graph, node: Handle<Node>, pose: Isometry3<f32>) {
    let numbers = pose.translation.vector.sum() + pose.rotation.coords.sum();
    if numbers.is_finite()
        && local_pose(graph, node) != pose
        && let Ok(node) = graph.try_get_node_mut(node)
    {
        node.local_transform_mut()
            .set_position(pose.translation.vector)
            .set_rotation(pose.rotation);
    }
}

/// Moves a node to a world pose. A rigid body is teleported, and keeps its velocity.
pub fn set_pose(graph: &mut Graph, node: Handle<Node>, pose: Isometry3<f32>) {
    let parent = parent_transform(graph, node);
    let Some(to_parent) = parent.try_inverse() else { return };
    let position = to_parent.transform_point(&Point3::from(pose.translation.vector));
    let rotation = rotation_below(&parent, pose.rotation);
    set_local_pose(graph, node, Isometry3::from_parts(position.into(), rotation));
}

/// Whether `node` is `ancestor` or lies anywhere below it.
pub fn is_below(graph: &Graph, node: Handle<Node>, ancestor: Handle<Node>) -> bool {
    lineage(graph, node).any(|node| node.handle() == ancestor)
}

/// A node, then its parent, and so on up to the root.
pub fn lineage(graph: &Graph, node: Handle<Node>) -> impl Iterator<Item = &Node> {
    std::iter::successors(graph.try_get_node(node).ok(), |node| {
        graph.try_get_node(node.parent()).ok()
    })
}

/// The world transform of a node's parent at the start of this step, with its scale.
pub fn parent_transform(graph: &Graph, node: Handle<Node>) -> Matrix4<f32> {
    lineage(graph, node).nth(1).map_or_else(Matrix4::identity, |parent| parent.global_transform())
}
