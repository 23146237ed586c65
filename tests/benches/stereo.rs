//! A stereo frame of the workshop, beside one camera's frame at the size of an eye.

use crate::{median, report};
use fulcrum_input::Input;
use fulcrum_protocol::{Clock, prelude::*};
use fulcrum_xr::{Runtime, XrPlugin};
use fyrox::{
    dpi::PhysicalSize,
    engine::{GraphicsContext, GraphicsContextParams, executor::Executor},
    event::Event,
    event_loop::EventLoop,
    scene::camera::Camera,
    window::WindowAttributes,
};
use std::{cell::RefCell, rc::Rc, time::Instant};

const WARM_UP: usize = 300;
const FRAMES: usize = 400;

/// Times each frame from its start to its last pixel. In every other one it hides the eyes, so that
/// the engine draws one camera and nothing is submitted.
#[derive(Clone, Debug, Default, Visit, Reflect)]
#[reflect(non_cloneable, hide_all)]
struct Timer {
    #[visit(skip)]
    state: Rc<RefCell<(Option<Instant>, Vec<f64>)>>,
}

impl Plugin for Timer {
    fn before_rendering(&mut self, context: PluginContext) -> GameResult {
        let (began, times) = &mut *self.state.borrow_mut();
        for scene in context.scenes.iter_mut() {
            let [left, right] = ["Left eye", "Right eye"]
                .map(|name| scene.graph.find_handle_by_name_from_root(name));
            let Ok(eye) = scene.graph.try_get_of_type::<Camera>(left).cloned() else { continue };
            began.get_or_insert_with(Instant::now);
            if times.len() % 2 == 1 {
                // The player's own camera draws instead, so that no copy to the runtime is in the baseline.
                let head = scene.graph.find_handle_by_name_from_root("Head");
                for (node, is_drawn) in [(left, false), (right, false), (head, true)] {
                    scene.graph.try_get_mut_of_type::<Camera>(node)?.set_enabled(is_drawn);
                }
                let head = scene.graph.try_get_mut_of_type::<Camera>(head)?;
                head.set_render_target(eye.render_target().cloned());
                head.set_projection(eye.projection_value());
            }
        }
        Ok(())
    }

    fn on_os_event(&mut self, _: &Event<()>, context: PluginContext) -> GameResult {
        let (began, times) = &mut *self.state.borrow_mut();
        let (Some(began), GraphicsContext::Initialized(graphics)) =
            (began.take(), context.graphics_context)
        else {
            return Ok(());
        };
        graphics.renderer.graphics_server().finish();
        times.push(began.elapsed().as_secs_f64());
        if times.len() == WARM_UP + FRAMES {
            let every_other = |first: usize| {
                median(times[WARM_UP + first..].iter().copied().step_by(2).collect())
            };
            report(
                "a stereo frame / one camera at the same size",
                [every_other(0), every_other(1)],
                1.6,
            );
            context.loop_controller.exit();
        }
        Ok(())
    }
}

pub fn run() {
    let window_attributes =
        WindowAttributes::default().with_inner_size(PhysicalSize::new(320, 240));
    let params = GraphicsContextParams {
        window_attributes,
        vsync: false,
        msaa_sample_count: None,
        graphics_server_constructor: Default::default(),
        named_objects: false,
    };
    let (mut executor, input) =
        (Executor::from_params(Some(EventLoop::new().unwrap()), params), Input::default());
    fyrox::core::log::Log::set_log_info(false);
    fulcrum::assets().install(&mut executor);
    let clock = Clock::install(&mut executor);
    fulcrum::add_plugins(&mut executor, &input);
    let level = fulcrum_assets::load_level(&executor, "data/levels/workshop.rgs".as_ref()).unwrap();
    executor.scenes.add(level);
    // Before the XR plugin, it starts ahead of the shadow maps and stops ahead of the wait. After it, it hides the eyes.
    let timer = Timer::default();
    executor.add_plugin(timer.clone());
    executor.add_plugin(XrPlugin::new(Runtime::connect().unwrap(), input, clock));
    executor.add_plugin(timer);
    executor.run();
}
