//! The real engine in this process, for tests and benchmarks that need scripts or plugins of their own.

use fulcrum_protocol::prelude::*;
use fyrox::{
    engine::executor::Executor,
    resource::model::ModelResourceExtension,
    scene::{
        Scene,
        base::BaseBuilder,
        collider::{ColliderBuilder, ColliderShape, GeometrySource},
        mesh::{
            MeshBuilder,
            surface::{SurfaceBuilder, SurfaceData, SurfaceResource},
        },
        rigidbody::RigidBodyBuilder,
    },
};
use std::{cell::RefCell, rc::Rc};

/// Steps a second.
pub const RATE: u32 = 60;

/// A stock executor with the game's data, and no plugins yet.
pub fn engine() -> Executor {
    fyrox::core::log::Log::set_log_info(false);
    let mut executor = Executor::new(None);
    fulcrum::assets().install(&mut executor);
    executor
}

/// Writes a scene as the editor does.
pub fn save(scene: &mut Scene, file: &std::path::Path) {
    let mut visitor = Visitor::new();
    scene.save("Scene", &mut visitor).unwrap();
    visitor.save_ascii_to_file(file).unwrap();
}

pub fn spawn(
    engine: &Executor,
    scene: &mut Scene,
    prefab: &str,
    position: [f32; 3],
) -> Handle<Node> {
    let prefab = fulcrum_assets::load_model(
        &engine.resource_manager,
        format!("data/prefabs/{prefab}.rgs").as_ref(),
    )
    .unwrap();
    let node = prefab.instantiate(scene);
    scene.graph[node].set_position(position.into());
    node
}

/// A static body whose children are a mesh, and a collider of that shape.
pub fn solid_mesh(graph: &mut Graph, shape: SurfaceData) -> Handle<Node> {
    let surface = SurfaceBuilder::new(SurfaceResource::new_embedded(shape)).build();
    let mesh = MeshBuilder::new(BaseBuilder::new()).with_surfaces(vec![surface]).build(graph);
    let shape = ColliderShape::trimesh(vec![GeometrySource(mesh.to_base())]);
    let collider = ColliderBuilder::new(BaseBuilder::new()).with_shape(shape).build(graph);
    let base = BaseBuilder::new().with_child(mesh).with_child(collider);
    RigidBodyBuilder::new(base).with_body_type(RigidBodyType::Static).build(graph).to_base()
}

/// A cube of 0.2 m. With no mass, it is static.
pub fn block(graph: &mut Graph, position: [f32; 3], mass: Option<f32>) -> Handle<Node> {
    let collider =
        ColliderBuilder::new(BaseBuilder::new()).with_shape(ColliderShape::cuboid(0.1, 0.1, 0.1));
    let collider = collider.with_density(mass.map(|mass| mass / 0.008)).build(graph);
    let kind = mass.map_or(RigidBodyType::Static, |_| RigidBodyType::Dynamic);
    let body = RigidBodyBuilder::new(BaseBuilder::new().with_child(collider)).with_mass(0.0);
    let body: Handle<Node> = body.with_body_type(kind).build(graph).to_base();
    graph[body].set_position(position.into());
    body
}

type BeforeStep = Box<dyn FnMut(u32, &mut PluginContext) -> bool>;

#[derive(Visit, Reflect)]
#[reflect(non_cloneable, hide_all)]
struct Stepper {
    #[visit(skip)]
    before_step: BeforeStep,
    steps: u32,
}

impl std::fmt::Debug for Stepper {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("Stepper")
    }
}

impl Plugin for Stepper {
    fn update(&mut self, context: &mut PluginContext) -> GameResult {
        *context.lag = 2.5 * context.dt;
        if !(self.before_step)(self.steps, context) {
            *context.lag = 0.0;
            context.loop_controller.exit();
        }
        self.steps += 1;
        Ok(())
    }
}

/// Runs `steps` steps. `look` is called before each and after the last, and its results are returned.
pub fn run<T: 'static>(
    mut engine: Executor,
    scene: Scene,
    steps: u32,
    mut look: impl FnMut(u32, &mut Scene, &fyrox::engine::PerformanceStatistics) -> T + 'static,
) -> Vec<T> {
    let (scene, results) = (engine.scenes.add(scene), Rc::new(RefCell::new(Vec::new())));
    let sink = results.clone();
    let before_step = move |step, context: &mut PluginContext| {
        sink.borrow_mut().push(look(
            step,
            &mut context.scenes[scene],
            context.performance_statistics,
        ));
        step < steps
    };
    engine.set_desired_update_rate(RATE as f32);
    engine.set_throttle_frame_interval(usize::MAX);
    engine.add_plugin(Stepper { before_step: Box::new(before_step), steps: 0 });
    engine.run();
    results.take()
}
