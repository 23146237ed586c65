//! The draw calls and the times of a level's stereo frames, from many places and headings.
//! `tests/rigs/frames.py` runs it with a driver that draws nothing, and `tests/rigs/gpu_frames.py` with a real one.

use crate::{is_asked, median};
use fulcrum_input::Input;
use fulcrum_protocol::{Clock, prelude::*};
use fulcrum_xr::{Runtime, XrPlugin};
use fyrox::{
    core::algebra::Matrix4,
    engine::{GraphicsContext, executor::Executor},
    event::Event,
    event_loop::EventLoop,
    graphics::error::FrameworkError,
    renderer::{QualitySettings, RenderPassStatistics, SceneRenderPass, SceneRenderPassContext},
    scene::collider::BitMask,
};
use std::{any::TypeId, cell::RefCell, rc::Rc, time::Instant};

/// Frames in which things settle and are merged, and then at each view.
const WARM_UP: usize = 400;
const EACH: usize = 12;
const HEADINGS: usize = 8;
const REPEATS: usize = 20;

/// Where a player stands in the course of each level.
fn places(level: &str) -> &'static [[f32; 3]] {
    match level {
        "yard" => &[
            [0.0, 0.0, 0.0],
            [-3.4, 0.0, 8.5],
            [0.0, 0.0, 20.0],
            [0.0, 0.0, 44.0],
            [36.0, 0.0, 220.0],
            [-60.0, 32.0, 329.0],
        ],
        "workshop" => &[[0.0, 0.0, 0.0], [0.0, 0.0, 7.0], [-6.2, 0.0, 14.2], [0.0, 0.0, 19.2]],
        _ => &[[0.4, 0.0, -2.5], [0.3, 0.0, 0.5], [3.0, 0.0, 2.0], [-3.0, 0.0, 2.4]],
    }
}

/// Each heading from each place, or with the arguments `only N`, that view again and again.
fn views(level: &str) -> Vec<([f32; 3], f32)> {
    let headings = || (0..HEADINGS).map(|it| std::f32::consts::TAU * it as f32 / HEADINGS as f32);
    let from = |&place| headings().map(move |heading| (place, heading));
    let all: Vec<_> = places(level).iter().flat_map(from).collect();
    let only = std::env::args().skip_while(|argument| argument != "only").nth(1);
    only.map(|index| vec![all[index.parse::<usize>().unwrap()]; REPEATS]).unwrap_or(all)
}

#[derive(Default)]
struct Tour {
    /// Each a place, and radians of heading.
    views: Vec<([f32; 3], f32)>,
    /// Where each mesh was once the level had settled, if only what moves is to be drawn.
    poses: Vec<(Handle<Node>, Matrix4<f32>)>,
    began: Option<Instant>,
    /// Seconds until this frame's second eye was handed over, and until the GPU had drawn it.
    handed_over: [f64; 2],
    /// Each frame's seconds, draw calls and triangles, and then those two.
    frames: Vec<[f64; 5]>,
}

impl Tour {
    /// Leaves the hands, and what is over half a metre and moves by itself. No merging or baking can save those.
    fn hide_what_is_still(&mut self, graph: &mut Graph) {
        let player = graph.find_handle_by_name_from_root("Player");
        if self.frames.len() == WARM_UP / 2 {
            let meshes = graph.linear_iter().filter(|node| node.is_mesh());
            self.poses = meshes.map(|it| (it.handle(), it.global_transform())).collect();
        }
        for (mesh, pose) in self.poses.extract_if(.., |_| self.frames.len() == WARM_UP - 1) {
            let is_own = fulcrum_bodies::lineage(graph, mesh).any(|it| it.handle() == player);
            let is_large = graph[mesh].world_bounding_box().half_extents().norm() > 0.25;
            if !(is_own || is_large && graph[mesh].global_transform() != pose) {
                *graph[mesh].render_mask = BitMask::none();
            }
        }
    }
}

impl SceneRenderPass for Tour {
    fn on_ldr_render(
        &mut self,
        pass: SceneRenderPassContext,
    ) -> Result<RenderPassStatistics, FrameworkError> {
        let is_last = pass.scene.graph[pass.observer.handle].name() == "Right eye";
        if let Some(began) = self.began.filter(|_| is_last) {
            let sent = began.elapsed();
            pass.server.finish();
            self.handed_over = [sent, began.elapsed()].map(|it| it.as_secs_f64());
        }
        Ok(Default::default())
    }

    fn source_type_id(&self) -> TypeId {
        TypeId::of::<Self>()
    }
}

/// It is the first plugin, so that its times take in what the others do before a frame is drawn.
#[derive(Visit, Reflect)]
#[reflect(non_cloneable, hide_all)]
struct Guide(#[visit(skip)] Rc<RefCell<Tour>>);

impl std::fmt::Debug for Guide {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("Guide")
    }
}

impl Plugin for Guide {
    fn on_graphics_context_initialized(&mut self, context: PluginContext) -> GameResult {
        // As the game's highest quality has it.
        let mut quality = QualitySettings {
            use_ssao: false,
            light_scatter_enabled: false,
            use_parallax_mapping: false,
            ..QualitySettings::high()
        };
        quality.hdr_settings.bloom_settings.use_bloom = false;
        quality.csm_settings.enabled = !is_asked("empty") && !is_asked("low");
        quality.fxaa = !is_asked("low");
        Ok(context.graphics_context.as_initialized_mut().renderer.set_quality_settings(&quality)?)
    }

    fn before_rendering(&mut self, context: PluginContext) -> GameResult {
        let tour = &mut *self.0.borrow_mut();
        // By now the headset's own pass is there, and this one comes after it. A second guide finds the clock started.
        if tour.frames.len() == 1 && is_asked("gpu") && tour.began.is_none() {
            let renderer = &mut context.graphics_context.as_initialized_mut().renderer;
            println!("{}", fulcrum_xr::gl_driver(renderer.graphics_server()).unwrap());
            renderer.add_render_pass(self.0.clone());
        }
        tour.began = Some(Instant::now());
        Ok(())
    }

    fn on_os_event(&mut self, _: &Event<()>, context: PluginContext) -> GameResult {
        let tour = &mut *self.0.borrow_mut();
        let (Some(began), GraphicsContext::Initialized(graphics)) =
            (tour.began.take(), context.graphics_context)
        else {
            return Ok(());
        };
        let drawn = fulcrum_rendering::take_drawn(&mut graphics.renderer);
        tour.frames.push([
            began.elapsed().as_secs_f64(),
            drawn.draw_calls as f64,
            drawn.triangles_rendered as f64,
            tour.handed_over[0],
            tour.handed_over[1],
        ]);
        if is_asked("moving") {
            context.scenes.iter_mut().for_each(|scene| tour.hide_what_is_still(&mut scene.graph));
        }
        let Some(since) = tour.frames.len().checked_sub(WARM_UP).filter(|it| it % EACH == 0) else {
            return Ok(());
        };
        let Some(&(place, heading)) = tour.views.get(since / EACH) else {
            context.loop_controller.exit();
            return Ok(());
        };
        for scene in context.scenes.iter_mut() {
            let player = scene.graph.find_handle_by_name_from_root("Player");
            fulcrum_bodies::set_pose(
                &mut scene.graph,
                player,
                Isometry3::new(place.into(), Vector3::y() * heading),
            );
        }
        Ok(())
    }
}

/// Prints a line of JSON: for each view, its median times, and its most draw calls and triangles.
pub fn run(level: &str) {
    fyrox::core::log::Log::set_log_info(false);
    let (mut executor, input) = (Executor::new(Some(EventLoop::new().unwrap())), Input::default());
    // Eyes that draw no mesh and no shadow leave what the engine does for any two cameras.
    let is_empty = is_asked("empty");
    let tour = Rc::new(RefCell::new(Tour { views: views(level), ..Tour::default() }));
    fulcrum::assets().install(&mut executor);
    let clock = Clock::install(&mut executor);
    executor.add_plugin(Guide(tour.clone()));
    fulcrum::add_plugins(&mut executor, &input);
    let mut scene =
        fulcrum_assets::load_level(&executor, format!("data/levels/{level}.rgs").as_ref()).unwrap();
    if is_empty {
        let head = scene.graph.find_handle_by_name_from_root("Head");
        *scene.graph[head].render_mask = BitMask::none();
    }
    if is_empty || is_asked("moving") {
        // It starts the clock again, so that the time of the plugins before it is not counted.
        executor.add_plugin(Guide(tour.clone()));
    }
    executor.add_plugin(XrPlugin::new(Runtime::connect().unwrap(), input, clock));
    executor.scenes.add(scene);
    executor.run();
    let view = |frames: &[[f64; 5]]| {
        // The first of them may still show the view before.
        let column = |what: usize| frames[3..].iter().map(move |frame| frame[what]);
        let (usual, most) =
            (|it| median(column(it).collect()), |it| column(it).fold(0.0, f64::max));
        [usual(0), most(1), most(2), usual(3), usual(4)]
    };
    let views: Vec<_> = tour.borrow().frames[WARM_UP..].chunks_exact(EACH).map(view).collect();
    println!("{}", serde_json::json!({ "views": views }));
}
