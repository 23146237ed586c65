//! A user interface that hangs in the world, for a headset.

use super::{
    clearing,
    view::{HEIGHT, View, WIDTH},
};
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

/// Metres from the eyes where there is room, and the metres that a unit of the layout covers there.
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
    /// Its share of the full distance, and so of the full size.
    scale: f32,
    /// Radians by which it had to be hung to one side.
    aside: f32,
    /// The pointer's start and its end on the panel, in the play space.
    pub beam: Option<[Point3<f32>; 2]>,
}

fn play_space(graph: &Graph) -> Handle<Node> {
    let space = graph.linear_iter().find_map(|node| node.try_get_script_component::<PlaySpace>());
    space.map(|space| space.node).unwrap_or_default()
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
            scale: 1.0,
            aside: 0.0,
            beam: None,
        }
    }

    /// Hangs it upright before the eyes, clear of all else, unless it is within their sight already.
    pub fn face(&mut self, head: &Isometry3<f32>, scene: Handle<Scene>, graph: &Graph) {
        let bearing =
            |place: &Isometry3<f32>| head.inv_mul(place).translation.vector.angle(&Vector3::z());
        if self.place.as_ref().is_some_and(|place| bearing(place) < (1.3 + self.aside).min(2.2)) {
            return;
        }
        let forward =
            UnitQuaternion::face_towards(&fulcrum_player::level_forward(head), &Vector3::y());
        let (eye, space) = (Isometry3::from_parts(head.translation, forward), play_space(graph));
        let own = [
            space,
            self.node
                .filter(|(known, _)| *known == scene)
                .map(|(_, node)| node)
                .unwrap_or_default(),
        ];
        let near =
            clearing::triangles_near(graph, &(pose(graph, space) * eye), DISTANCE * 1.3, own);
        let (turn, distance) =
            clearing::find(&near, SIZE / SCALE * UNIT / 2.0 / DISTANCE, DISTANCE);
        self.place = Some(eye * turn * Isometry3::translation(0.0, 0.0, distance));
        (self.scale, self.aside) = (distance / DISTANCE, turn.angle());
    }

    /// The pixel that `pointer` points at along its +Z.
    pub fn aim(&mut self, pointer: &Isometry3<f32>) -> Option<Vector2<f32>> {
        self.beam = None;
        let local = self.place?.inv_mul(pointer);
        let (from, along) = (local.translation.vector, local * Vector3::z());
        let metres = Some(-from.z / along.z).filter(|metres| along.z > 0.0 && *metres > 0.0)?;
        let pixel = SIZE / 2.0 - (from + along * metres).xy() / (UNIT * self.scale) * SCALE;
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
            let space = pose(graph, play_space(graph));
            fulcrum_bodies::set_pose(graph, node, space * place);
            graph[node].set_uniform_scale(self.scale);
            if let Some([begin, end]) =
                self.beam.filter(|_| shows_beam).map(|ends| ends.map(|end| (space * end).coords))
            {
                lines.add_line(Line { begin, end, color: Color::WHITE });
            }
        }
        graph.update_hierarchical_data_for_descendants(node);
    }
}
