//! The drawn surface of a thing, as the finger model needs it.

use fulcrum_fingers::Surface;
use fulcrum_mechanism::prelude::*;
use fulcrum_values::Side;
use fyrox::scene::mesh::{
    Mesh,
    buffer::{VertexAttributeUsage, VertexReadTrait},
};
use fyrox::scene::node::NodeTrait;

/// What is drawn at or below `part`, near a hand that is at the world pose `hand` as the step begins.
pub fn surface_near(
    graph: &Graph,
    part: Handle<Node>,
    side: Side,
    hand: &Isometry3<f32>,
) -> Surface {
    let (mut triangles, mut points, to_hand) =
        (Vec::new(), Vec::new(), hand.inverse().to_homogeneous());
    let is_near = |corners: &[Point3<f32>]| {
        let [low, high] =
            corners.iter().fold([corners[0]; 2], |[low, high], it| [low.inf(it), high.sup(it)]);
        low.coords.max() < Surface::REACH && high.coords.min() > -Surface::REACH
    };
    let below =
        graph.is_valid_handle(part).then(|| graph.traverse_iter(part)).into_iter().flatten();
    for mesh in
        below.filter_map(|(_, node)| node.cast::<Mesh>()).filter(|it| it.global_visibility())
    {
        let matrix = to_hand * mesh.global_transform();
        let (linear, offset) = (matrix.fixed_resize::<3, 3>(0.0), matrix.column(3).xyz());
        let moved = |point: Vector3<f32>| Point3::from(linear * point + offset);
        if !is_near(&NodeTrait::local_bounding_box(mesh).corners().map(moved)) {
            continue;
        }
        let order = if linear.determinant() < 0.0 { [0, 2, 1] } else { [0, 1, 2] };
        for surface in mesh.surfaces() {
            let mut data = surface.data_ref().state();
            let Some(data) = data.data() else { continue };
            let vertices = data.vertex_buffer.iter();
            points.clear();
            points.extend(vertices.map(|it| {
                moved(it.read_3_f32(VertexAttributeUsage::Position).unwrap_or_default())
            }));
            let corners =
                data.geometry_buffer.iter().map(|it| order.map(|corner| it.0[corner] as usize));
            let whole = corners.filter(|it| it.iter().all(|&index| index < points.len()));
            triangles
                .extend(whole.map(|it| it.map(|index| points[index])).filter(|it| is_near(it)));
        }
    }
    Surface::new(side, triangles)
}
