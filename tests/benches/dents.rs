//! A dent that touches 1,000 vertices, against moving every vertex near a contact and making all
//! the normals again.

use crate::{alternate, heap, median, note, report, stage};
use fulcrum_deformer::Deformer;
use fulcrum_input::Input;
use fulcrum_protocol::prelude::*;
use fyrox::{
    core::math::TriangleDefinition,
    engine::executor::Executor,
    event_loop::EventLoop,
    graphics::{buffer::BufferUsage, geometry_buffer::GpuGeometryBuffer, server::GraphicsServer},
    renderer::framework::GeometryBufferExt,
    scene::{
        Scene,
        mesh::{
            buffer::{TriangleBuffer, VertexBuffer},
            surface::SurfaceData,
            vertex::StaticVertex,
        },
    },
};
use std::time::Instant;

/// Metres between vertices, so that a dent of radius 0.5 m touches 1,000.
const SPACING: f32 = 0.028;
/// Vertices along a side, for 100,000 and 10,000 in all.
const LARGE: u32 = 316;
const SMALL: u32 = 100;

fn sheet(side: u32) -> SurfaceData {
    let vertex = |index: u32| {
        let place =
            Vector2::new(index % side, index / side).cast::<f32>().add_scalar(side as f32 / -2.0)
                * SPACING;
        StaticVertex {
            position: place.push(0.0),
            tex_coord: place,
            normal: Vector3::z(),
            tangent: Vector3::x().push(1.0),
        }
    };
    let cells = (0..side * (side - 1)).filter(|index| index % side != side - 1);
    let triangles =
        cells.flat_map(|at| [[at, at + 1, at + side + 1], [at, at + side + 1, at + side]]);
    let vertices =
        VertexBuffer::new((side * side) as usize, (0..side * side).map(vertex).collect());
    SurfaceData::new(
        vertices.unwrap(),
        TriangleBuffer::new(triangles.map(TriangleDefinition).collect()),
    )
}

fn spot(step: u32) -> Point3<f32> {
    Point3::new((step as f32 * 0.7).sin() * 0.8, (step as f32 * 1.3).cos() * 0.8, 0.0)
}

/// The bytes of each vertex buffer that the engine sends to the GPU after a dent, for a run of dents.
fn uploads() -> Vec<Vec<usize>> {
    let (mut engine, mut scene) = (stage::engine(), Scene::new());
    fulcrum::add_plugins(&mut engine, &Input::default());
    let body = stage::solid_mesh(&mut scene.graph, sheet(LARGE));
    let mesh = scene.graph[body].children()[0];
    scene.graph[body].add_script(armour());
    let seen = stage::run(engine, scene, 30, move |step, Scene { graph, .. }, _| {
        graph.try_get_script_of_mut::<Deformer>(body).unwrap().strike(
            spot(step),
            -Vector3::z(),
            120.0,
        );
        let buffers = graph[mesh].as_mesh().surfaces().iter().map(|surface| {
            let vertices = &surface.data_ref().data_ref().vertex_buffer;
            (vertices.modifications_count(), vertices.raw_data().len())
        });
        Vec::from_iter(buffers)
    });
    let changed = |pair: &[Vec<(u64, usize)>]| {
        pair[0].iter().zip(&pair[1]).filter(|(old, new)| old != new).map(|it| it.1.1).collect()
    };
    seen[5..].windows(2).map(changed).collect()
}

/// Seconds to send what our dent changes to the graphics driver, and to send the whole mesh.
fn upload_time(server: &dyn GraphicsServer) -> [f64; 2] {
    let mesh = sheet(LARGE);
    let buffer =
        GpuGeometryBuffer::from_surface_data("Sheet", &mesh, BufferUsage::StaticDraw, server)
            .unwrap();
    let (bytes, uploads) = (mesh.vertex_buffer.raw_data(), uploads());
    let send = |sizes: &Vec<usize>| {
        let began = Instant::now();
        sizes.iter().for_each(|&size| buffer.set_buffer_data(0, &bytes[..size]));
        server.finish();
        began.elapsed().as_secs_f64()
    };
    alternate(|| median(uploads.iter().map(send).collect()), || send(&vec![bytes.len()]))
}

/// Gives the rows that need a driver, once it has one.
#[derive(Clone, Debug, Visit, Reflect)]
struct WithDriver;

impl Plugin for WithDriver {
    fn on_graphics_context_initialized(&mut self, context: PluginContext) -> GameResult {
        run_with(context.graphics_context.as_initialized_ref().renderer.graphics_server());
        context.loop_controller.exit();
        Ok(())
    }
}

pub fn run_uploads() {
    fyrox::core::log::Log::set_log_info(false);
    let mut executor = Executor::new(Some(EventLoop::new().unwrap()));
    executor.add_plugin(WithDriver);
    executor.run();
}

fn run_with(server: &dyn GraphicsServer) {
    let uploads = upload_time(server);
    note("Sending a dent to the driver / sending its whole mesh", uploads);
    let steps = alternate(
        || step_time(LARGE, Method::Ours, false),
        || step_time(LARGE, Method::Simple, false),
    );
    report(
        "A dent with its upload / the simple method with its own",
        [0, 1].map(|it| steps[it] + uploads[it]),
        0.04,
    );
}

fn armour() -> Deformer {
    let mut deformer = Deformer::default();
    *deformer.material = fulcrum_deformer::Material::Armour;
    deformer
}

fn simple_dent(data: &mut SurfaceData, contact: Point3<f32>) {
    for vertex in data.vertex_buffer.modify().cast_data_mut::<StaticVertex>().unwrap() {
        if (vertex.position - contact.coords).norm_squared() < 0.25 {
            vertex.position.z -= 0.002;
        }
    }
    data.calculate_normals().unwrap();
}

#[derive(Clone, Copy, PartialEq)]
enum Method {
    Simple,
    Ours,
}

/// The engine's whole step, with a dent in each. A dynamic body's collider does not follow.
fn step_time(side: u32, method: Method, has_collider: bool) -> f64 {
    let (mut engine, mut scene) = (stage::engine(), Scene::new());
    fulcrum::add_plugins(&mut engine, &Input::default());
    *scene.graph.physics.gravity = Vector3::zeros();
    let body = stage::solid_mesh(&mut scene.graph, sheet(side));
    let [mesh, collider] = [0, 1].map(|child| scene.graph[body].children()[child]);
    if !has_collider {
        scene.graph[body].as_rigid_body_mut().set_body_type(RigidBodyType::Dynamic);
        scene.graph[collider].as_collider_mut().set_shape(Default::default());
    }
    if method == Method::Ours {
        scene.graph[body].add_script(armour());
    }
    let steps = if method == Method::Simple && has_collider { 12 } else { 120 };
    let times = stage::run(engine, scene, steps, move |step, Scene { graph, .. }, _| {
        let now = Instant::now();
        if method == Method::Simple {
            simple_dent(&mut graph[mesh].as_mesh().surfaces()[0].data_ref().data_ref(), spot(step));
            if has_collider {
                graph[collider].as_collider_mut().shape_mut();
            }
        } else {
            graph.try_get_script_of_mut::<Deformer>(body).unwrap().strike(
                spot(step),
                -Vector3::z(),
                120.0,
            );
        }
        now
    });
    median(times[5..].windows(2).map(|pair| (pair[1] - pair[0]).as_secs_f64()).collect())
}

/// Bytes that a dented deformer holds, its copy of the mesh and the sources of its colliders among them.
fn own_bytes() -> f64 {
    let (mut engine, mut scene) = (stage::engine(), Scene::new());
    fulcrum::add_plugins(&mut engine, &Input::default());
    let body = stage::solid_mesh(&mut scene.graph, sheet(LARGE));
    let asset = scene.graph[scene.graph[body].children()[0]].as_mesh().surfaces()[0].data();
    // Rapier's own copy of a collider is not the deformer's, and is never made for a disabled one.
    let bytes = stage::run(engine, scene, 50, move |step, Scene { graph, .. }, _| {
        let _ = &asset;
        if step == 3 {
            graph[body].add_script(Deformer::default());
        } else if step == 5 {
            graph.try_get_script_of_mut::<Deformer>(body).unwrap().strike(
                spot(0),
                -Vector3::z(),
                120.0,
            );
        } else if step == 48 {
            graph[body].set_enabled(false);
        }
        heap::bytes_held()
    });
    bytes[50] as f64 - bytes[3] as f64
}

pub fn run() {
    use Method::{Ours, Simple};
    let pair = |ours: (u32, Method, bool), baseline: (u32, Method, bool)| {
        alternate(
            || step_time(ours.0, ours.1, ours.2),
            || step_time(baseline.0, baseline.1, baseline.2),
        )
    };
    note(
        "A dent in 100,000 vertices / the simple method",
        pair((LARGE, Ours, false), (LARGE, Simple, false)),
    );
    report(
        "  with the collider / that and a whole rebuild",
        pair((LARGE, Ours, true), (LARGE, Simple, true)),
        0.005,
    );
    report(
        "  against a dent in 10,000, mesh only",
        pair((LARGE, Ours, false), (SMALL, Ours, false)),
        2.0,
    );
    report(
        "  against a dent in 10,000, with the collider",
        pair((LARGE, Ours, true), (SMALL, Ours, true)),
        2.0,
    );
    let mesh = sheet(LARGE);
    let size =
        mesh.vertex_buffer.raw_data().len() + size_of_val(mesh.geometry_buffer.triangles_ref());
    crate::report_sizes("A deformer's data / its mesh", [own_bytes(), size as f64], 4.0);
}
