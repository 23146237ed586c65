//! `KHR_lights_punctual`, as the engine's lights.

use super::schema::{Document, Light};
use crate::fault::{Result, item};
use fyrox::{
    core::{
        algebra::{UnitQuaternion, Vector3},
        pool::Handle,
    },
    graph::SceneGraph,
    scene::{
        base::BaseBuilder,
        graph::Graph,
        light::{
            BaseLightBuilder, directional::DirectionalLightBuilder, point::PointLightBuilder,
            spot::SpotLightBuilder,
        },
        node::Node,
    },
};
use std::f32::consts::FRAC_PI_2;

/// Lux that make an intensity of 1. Blender's sun of strength 1 is exported as this many.
const LUX: f32 = 683.0;
/// With no range of its own, a lamp ends where it has fallen to this intensity.
const FAINTEST: f32 = 0.2;
const BRIGHTEST: f32 = 20.0;

fn build(light: &Light, name: String) -> Node {
    let strength = (light.intensity / LUX).max(0.0);
    let range = light.range.unwrap_or((strength / FAINTEST).sqrt()).clamp(0.1, 1000.0);
    // The engine's lamps fade evenly, and not by the inverse square. The two agree a third of the way out.
    let intensity =
        if light.kind == "directional" { strength } else { strength / (range / 3.0).powi(2) };
    let base = BaseBuilder::new().with_name(name).with_cast_shadows(light.kind == "directional");
    let base = BaseLightBuilder::new(base)
        .with_color(Vector3::from(light.color).push(1.0).into())
        .with_intensity(intensity.min(BRIGHTEST))
        .with_scatter_enabled(false);
    let (inner, outer) = (light.spot.inner_cone_angle, light.spot.outer_cone_angle);
    match light.kind.as_str() {
        "directional" => DirectionalLightBuilder::new(base).build_node(),
        // The engine's angles are across the whole cone.
        "spot" => SpotLightBuilder::new(base)
            .with_hotspot_cone_angle(2.0 * inner)
            .with_falloff_angle_delta(2.0 * (outer - inner))
            .with_distance(range)
            .build_node(),
        _ => PointLightBuilder::new(base).with_radius(range).build_node(),
    }
}

/// Each is a child of its node, since glTF's lights shine along -Z and the engine's along -Y.
pub(super) fn add(document: &Document, handles: &[Handle<Node>], graph: &mut Graph) -> Result<()> {
    for (node, &parent) in document.nodes.iter().zip(handles) {
        let Some(used) = &node.extensions.punctual else { continue };
        let light = item(&document.extensions.punctual.lights, used.light, "light")?;
        let mut light = build(light, format!("{}+light", graph[parent].name()));
        light.set_rotation(UnitQuaternion::from_scaled_axis(Vector3::x() * FRAC_PI_2));
        let light = graph.add_node(light);
        graph.link_nodes(light, parent);
    }
    Ok(())
}
