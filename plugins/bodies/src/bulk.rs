//! The volume and centre of a collider that is made from meshes. The engine keeps neither, so its
//! shape is built again here, once.

use fyrox::{
    core::{algebra::Vector3, pool::Handle},
    graph::SceneGraph,
    scene::{
        base::{Property, PropertyValue},
        collider::{Collider, ColliderShape},
        graph::Graph,
        mesh::{
            Mesh,
            buffer::{VertexAttributeUsage, VertexReadTrait},
        },
        node::Node,
    },
};
use rapier3d::prelude::{MassProperties, SharedShape, Vector};

/// The properties of a collider's node in which the result is kept.
const NAMES: [&str; 4] =
    ["Fulcrum centre x", "Fulcrum centre y", "Fulcrum centre z", "Fulcrum volume"];

/// Cubic metres, and the centre in the collider's own space.
pub(crate) type Bulk = (f32, Vector3<f32>);

/// None for any other shape, and for a collider with no density.
pub(crate) fn measure(graph: &Graph, collider: &Collider) -> Option<Bulk> {
    let sources = match collider.shape() {
        _ if collider.density() == Some(0.0) => return None,
        ColliderShape::Trimesh(shape) => &shape.sources[..],
        ColliderShape::Polyhedron(shape) => std::slice::from_ref(&shape.geometry_source),
        _ => return None,
    };
    let to_collider = graph.isometric_global_transform(collider.handle()).try_inverse()?;
    let (mut points, mut triangles) = (Vec::new(), Vec::new());
    for mesh in sources.iter().filter_map(|it| graph.try_get_of_type::<Mesh>(it.0).ok()) {
        let matrix = to_collider * mesh.global_transform();
        for surface in mesh.surfaces() {
            let (mut data, first) = (surface.data_ref().state(), points.len() as u32);
            let data = data.data()?;
            points.extend(data.vertex_buffer.iter().map(|vertex| {
                let point = vertex.read_3_f32(VertexAttributeUsage::Position).unwrap_or_default();
                Vector::from_array(matrix.transform_point(&point.into()).into())
            }));
            triangles
                .extend(data.geometry_buffer.iter().map(|it| it.0.map(|corner| first + corner)));
        }
    }
    let solid = match collider.shape() {
        _ if triangles.is_empty() => return None,
        ColliderShape::Trimesh(_) => MassProperties::from_trimesh(1.0, &points, &triangles),
        _ => SharedShape::convex_decomposition(&points, &triangles).mass_properties(1.0),
    };
    Some((solid.mass(), solid.local_com.to_array().into()))
}

pub(crate) fn remembered(collider: &Collider) -> Option<Bulk> {
    let read = |name| match collider.find_first_property_ref(name)?.value {
        PropertyValue::F32(number) => Some(number),
        _ => None,
    };
    Some((read(NAMES[3])?, Vector3::new(read(NAMES[0])?, read(NAMES[1])?, read(NAMES[2])?)))
}

/// Measures a body's colliders, and keeps the results on them.
pub(crate) fn remember(graph: &mut Graph, body: Handle<Node>) {
    for index in 0..graph[body].children().len() {
        let child = graph[body].children()[index];
        let Some((volume, centre)) = graph[child].cast().and_then(|it| measure(graph, it)) else {
            continue;
        };
        let properties = graph[child].properties.get_value_mut_silent();
        properties.retain(|property| !NAMES.contains(&property.name.as_str()));
        let property = |(name, &number): (&str, &f32)| Property {
            name: name.into(),
            value: PropertyValue::F32(number),
        };
        properties.extend(NAMES.into_iter().zip(&centre.push(volume)).map(property));
    }
}
