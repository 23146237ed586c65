//! A user interface that hangs in the world, for a headset.

use super::view::{HEIGHT, View, WIDTH};
use fulcrum_bodies::pose;
use fulcrum_protocol::{PlaySpace, prelude::*};
use fyrox::{
    core::{algebra::Matrix4, color::Color, futures::executor::block_on},
    engine::GraphicsContext,
    gui::UserInterface,
    material::{Material, MaterialResource, shader::Shader},
    renderer::ui_renderer::UiRenderInfo,
    resource::texture::{TextureResource, TextureResourceExtension},
    scene::{
        Scene,
        base::BaseBuilder,
        debug::Line,
        mesh::{
            MeshBuilder, RenderPath,
            surface::{SurfaceBuilder, SurfaceData, SurfaceResource},
        },
    },
};

/// Metres from the eyes, and the metres that a unit of the layout covers there.
const DISTANCE: f32 = 1.6;
const UNIT: f32 = 0.0018;
/// Pixels in a unit.
pub(super) const SCALE: f32 = 1.25;
const SIZE: Vector2<f32> = Vector2::new(WIDTH * SCALE, HEIGHT * SCALE);

pub(super) struct Panel {
    /// It is not among the engine's own, which all take the window's size and input.
    pub ui: UserInterface,
    pub view: View,
    picture: TextureResource,
    /// Its node, and the scene that that is in.
    node: Option<(Handle<Scene>, Handle<Node>)>,
    /// In the play space. It is read from its -Z side.
    pub place: Option<Isometry3<f32>>,
    /// The pointer's start and its end on the panel, in the play space.
    pub beam: Option<[Point3<f32>; 2]>,
}

impl Panel {
    pub fn new() -> Self {
        let picture = TextureResource::new_render_target(SIZE.x as u32, SIZE.y as u32);
        Self {
            ui: UserInterface::new(SIZE),
            view: View::default(),
            picture,
            node: None,
            place: None,
            beam: None,
        }
    }

    /// Hangs it upright before the eyes, unless it is within their sight already.
    pub fn face(&mut self, head: &Isometry3<f32>) {
        let is_lost = |place: &Isometry3<f32>| {
            head.inv_mul(place).translation.vector.angle(&Vector3::z()) > 1.3
        };
        let (forward, eye) = (fulcrum_player::level_forward(head), head.translation.vector);
        let ahead = || {
            Isometry3::from_parts(
                (eye + forward * DISTANCE).into(),
                UnitQuaternion::face_towards(&forward, &Vector3::y()),
            )
        };
        self.place = self.place.filter(|place| !is_lost(place)).or_else(|| Some(ahead()));
    }

    /// The pixel that `pointer` points at along its +Z.
    pub fn aim(&mut self, pointer: &Isometry3<f32>) -> Option<Vector2<f32>> {
        self.beam = None;
        let local = self.place?.inv_mul(pointer);
        let (from, along) = (local.translation.vector, local * Vector3::z());
        let metres = Some(-from.z / along.z).filter(|metres| along.z > 0.0 && *metres > 0.0)?;
        let pixel = SIZE / 2.0 - (from + along * metres).xy() / UNIT * SCALE;
        let is_on = pixel > Vector2::zeros() && pixel < SIZE;
        self.beam =
            is_on.then(|| [0.0, metres].map(|metres| pointer * Point3::new(0.0, 0.0, metres)));
        is_on.then_some(pixel)
    }

    /// Draws its widgets again.
    pub fn repaint(&mut self, context: &mut PluginContext) -> GameResult {
        while self.ui.poll_message().is_some() {}
        self.ui.update(SIZE, 0.0, &Default::default());
        if let GraphicsContext::Initialized(graphics) = context.graphics_context {
            let (ui, render_target) = (&self.ui, Some(self.picture.clone()));
            graphics.renderer.render_ui(UiRenderInfo {
                ui,
                render_target,
                clear_color: Color::TRANSPARENT,
                resource_manager: context.resource_manager,
            })?;
        }
        Ok(())
    }

    /// Puts its node where it hangs, or hides it.
    pub fn pose(&mut self, context: &mut PluginContext, scene: Handle<Scene>, shows_beam: bool) {
        let Scene { graph, drawing_context: lines, .. } = &mut context.scenes[scene];
        let node =
            self.node.filter(|(known, _)| *known == scene).map(|(_, node)| node).unwrap_or_else(
                || {
                    let shader = block_on(
                        context.resource_manager.request::<Shader>("data/shaders/panel.shader"),
                    );
                    let mut material =
                        shader.map_or_else(|_| Material::standard(), Material::from_shader);
                    material.bind("picture", self.picture.clone());
                    let quad = SurfaceData::make_quad(&Matrix4::new_nonuniform_scaling(
                        &(SIZE / SCALE * UNIT).push(1.0),
                    ));
                    let surface = SurfaceBuilder::new(SurfaceResource::new_embedded(quad))
                        .with_material(MaterialResource::new_embedded(material));
                    let base = BaseBuilder::new()
                        .with_name("Menu")
                        .with_cast_shadows(false)
                        .with_frustum_culling(false);
                    MeshBuilder::new(base)
                        .with_surfaces(vec![surface.build()])
                        .with_render_path(RenderPath::Forward)
                        .build(graph)
                        .to_base()
                },
            );
        self.node = Some((scene, node));
        graph[node].set_visibility(self.place.is_some());
        if let Some(place) = self.place {
            let space =
                graph.linear_iter().find_map(|node| node.try_get_script_component::<PlaySpace>());
            let space = pose(graph, space.map(|space| space.node).unwrap_or_default());
            fulcrum_bodies::set_pose(graph, node, space * place);
            if let Some([begin, end]) =
                self.beam.filter(|_| shows_beam).map(|ends| ends.map(|end| (space * end).coords))
            {
                lines.add_line(Line { begin, end, color: Color::WHITE });
            }
        }
        graph.update_hierarchical_data_for_descendants(node);
    }
}
