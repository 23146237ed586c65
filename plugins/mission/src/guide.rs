//! Lights the parts of the steps that are being shown, and points the way to them. It is only drawn.

use crate::{Objective, roster::Roster};
use fulcrum_bodies::{bounds, pose, set_pose, transform_of};
use fulcrum_protocol::prelude::*;
use fyrox::{
    core::algebra::Matrix4,
    fxhash::{FxHashMap, FxHashSet},
    material::{
        Material, MaterialResource,
        shader::{Shader, ShaderResource},
    },
    scene::{
        base::BaseBuilder,
        mesh::{
            Mesh, MeshBuilder, RenderPath,
            surface::{Surface, SurfaceBuilder, SurfaceData, SurfaceResource},
        },
    },
};

/// A whole machine may be named as a part, and each lit mesh is a draw call.
const MOST_LIT: usize = 24;
/// Radians from the gaze within which the arrow stands over its part.
const IN_VIEW: f32 = 0.5;
/// Metres from the eyes at which it hangs otherwise.
const AHEAD: f32 = 0.8;

#[derive(Debug, Default)]
pub(crate) struct Guide {
    /// For each mesh that is lit, the copy that glows.
    glows: FxHashMap<Handle<Node>, Handle<Node>>,
    arrow: Handle<Node>,
    /// Of the glow, and of the arrow.
    materials: Option<[MaterialResource; 2]>,
}

fn add_mesh(graph: &mut Graph, name: &str, surfaces: Vec<Surface>) -> Handle<Node> {
    let mesh = MeshBuilder::new(BaseBuilder::new().with_name(name).with_cast_shadows(false));
    mesh.with_surfaces(surfaces).with_render_path(RenderPath::Forward).build(graph).to_base()
}

fn new_materials() -> [MaterialResource; 2] {
    let shader =
        Shader::from_string(include_str!("guide.shader")).expect("it is part of this crate");
    let shader = ShaderResource::new_embedded(shader);
    [(); 2].map(|()| MaterialResource::new_embedded(Material::from_shader(shader.clone())))
}

/// Its tip is at the origin, it points along +Y, and it is 1 long.
fn arrow(material: &MaterialResource) -> Vec<Surface> {
    let lowered = |by: f32| Matrix4::new_translation(&Vector3::new(0.0, -by, 0.0));
    [
        SurfaceData::make_cone(16, 0.28, 0.5, &lowered(0.5)),
        SurfaceData::make_cylinder(12, 0.1, 0.5, true, &lowered(1.0)),
    ]
    .map(|data| {
        SurfaceBuilder::new(SurfaceResource::new_embedded(data))
            .with_material(material.clone())
            .build()
    })
    .into()
}

impl Guide {
    pub fn show(&mut self, graph: &mut Graph, roster: &Roster, seconds: f32) {
        let shown = roster.objectives.iter().filter_map(|&node| {
            graph
                .try_get_script_of::<Objective>(node)
                .ok()
                .filter(|it| it.is_shown() && graph[node].is_globally_enabled())
        });
        let parts: Vec<_> = shown
            .flat_map(|it| it.parts.iter().copied())
            .filter(|&it| graph.is_valid_handle(it))
            .collect();
        if parts.is_empty() && self.glows.is_empty() && self.arrow.is_none() {
            return;
        }
        let [glow, solid] = self.materials.get_or_insert_with(new_materials).clone();
        let beat = (seconds * 4.0).sin();
        glow.data_ref().set_property("strength", 0.3 + 0.2 * beat);
        self.light(graph, &parts, &glow);
        let goal = parts.first().map(|&part| {
            let [low, high] = bounds(graph, part, &Matrix4::identity())
                .unwrap_or([graph[part].global_position(); 2]);
            Point3::new(
                (low.x + high.x) / 2.0,
                high.y + 0.05 + 0.015 * beat,
                (low.z + high.z) / 2.0,
            )
        });
        match goal {
            Some(goal) => self.point(graph, pose(graph, roster.camera), goal, &solid),
            None if graph.is_valid_handle(self.arrow) => {
                graph.remove_node(std::mem::take(&mut self.arrow))
            }
            None => self.arrow = Handle::NONE,
        }
    }

    fn light(&mut self, graph: &mut Graph, parts: &[Handle<Node>], material: &MaterialResource) {
        let below = parts.iter().flat_map(|&part| graph.traverse_iter(part));
        let is_drawn = |(_, node): &(_, &Node)| {
            node.is_mesh() && node.global_visibility() && node.is_globally_enabled()
        };
        let meshes: FxHashSet<_> =
            below.filter(is_drawn).map(|(mesh, _)| mesh).take(MOST_LIT).collect();
        for (_, glow) in self.glows.extract_if(|mesh, _| !meshes.contains(mesh)) {
            if graph.is_valid_handle(glow) {
                graph.remove_node(glow);
            }
        }
        for mesh in meshes {
            let glow = *self.glows.entry(mesh).or_insert_with(|| {
                let surfaces = graph[mesh].cast::<Mesh>().into_iter().flat_map(Mesh::surfaces);
                let rigid = surfaces.filter(|it| it.bones().is_empty());
                let copies = rigid
                    .map(|it| {
                        SurfaceBuilder::new(it.data()).with_material(material.clone()).build()
                    })
                    .collect();
                add_mesh(graph, "Guide's glow", copies)
            });
            let place = transform_of(&graph[mesh].global_transform());
            if let Ok(node) = graph.try_get_node_mut(glow) {
                node.set_local_transform(place);
                graph.update_hierarchical_data_for_descendants(glow);
            }
        }
    }

    fn point(
        &mut self,
        graph: &mut Graph,
        eye: Isometry3<f32>,
        goal: Point3<f32>,
        material: &MaterialResource,
    ) {
        if !graph.is_valid_handle(self.arrow) {
            self.arrow = add_mesh(graph, "Guide's arrow", arrow(material));
        }
        let seen = eye.inverse_transform_point(&goal).coords;
        let (tip, way, length) = if seen.angle(&Vector3::z()) < IN_VIEW {
            (goal, -Vector3::y(), (seen.norm() * 0.07).max(0.08))
        } else {
            let aside = seen.xy().try_normalize(1e-6).unwrap_or_else(Vector2::x).push(0.0);
            (eye * Point3::from((aside * 0.3 + Vector3::z()) * AHEAD), eye * aside, 0.07)
        };
        let half_turn =
            || UnitQuaternion::from_axis_angle(&Vector3::x_axis(), std::f32::consts::PI);
        let turn = UnitQuaternion::rotation_between(&Vector3::y(), &way).unwrap_or_else(half_turn);
        set_pose(graph, self.arrow, Isometry3::from_parts(tip.into(), turn));
        graph[self.arrow].set_uniform_scale(length);
        graph.update_hierarchical_data_for_descendants(self.arrow);
    }
}
