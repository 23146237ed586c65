//! What the overlay says of the last second's frames.

use fulcrum_protocol::prelude::*;
use fyrox::{engine::GraphicsContext, resource::texture::TextureKind, scene::camera::Camera};
use std::time::{Duration, Instant};

const REFRESH: Duration = Duration::from_secs(1);

/// Sums since the text was last written.
#[derive(Default)]
struct Tally {
    frames: u32,
    whole: Duration,
    worst: Duration,
    steps: Duration,
    drawing: Duration,
}

#[derive(Default)]
pub(crate) struct FrameTimes {
    tally: Tally,
    drawn_at: Option<Instant>,
    is_drawing: bool,
    text: String,
}

fn milliseconds(time: Duration) -> f32 {
    time.as_secs_f32() * 1000.0
}

/// The size of the largest picture that a camera draws off the window: an eye's, if there is a headset.
fn eye_size(graph: &Graph) -> Option<(u32, u32)> {
    let cameras =
        graph.linear_iter().filter_map(|node| node.cast::<Camera>()).filter(|it| it.is_enabled());
    let size = |camera: &Camera| match camera.render_target()?.data_ref().kind() {
        TextureKind::Rectangle { width, height } => Some((width, height)),
        _ => None,
    };
    cameras.filter_map(size).max()
}

impl FrameTimes {
    /// Call it after each step.
    pub fn after_step(&mut self, context: &PluginContext, graph: &Graph) {
        let taken = context.performance_statistics;
        self.tally.steps +=
            taken.scripts_time + taken.plugins_time + graph.performance_statistics.total();
    }

    /// Call it at each event. The first after a frame's drawing began is its end.
    pub fn on_event(&mut self) {
        if let Some(began) = self.drawn_at.filter(|_| std::mem::take(&mut self.is_drawing)) {
            self.tally.drawing += began.elapsed();
        }
    }

    /// Call it before each frame is drawn. It gives the overlay's text.
    pub fn before_drawing(&mut self, graphics: &mut GraphicsContext, graph: &Graph) -> &str {
        let GraphicsContext::Initialized(graphics) = graphics else { return &self.text };
        let drawn = fulcrum_rendering::take_drawn(&mut graphics.renderer);
        let (now, tally) = (Instant::now(), &mut self.tally);
        let frame = self.drawn_at.replace(now).map(|last| now - last).unwrap_or_default();
        (tally.frames, tally.whole, tally.worst) =
            (tally.frames + 1, tally.whole + frame, tally.worst.max(frame));
        self.is_drawing = true;
        if tally.whole >= REFRESH {
            let Tally { frames, whole, worst, steps, drawing } = std::mem::take(tally);
            let [whole, steps, drawing] =
                [whole, steps, drawing].map(|it| milliseconds(it / frames));
            let (width, height) = eye_size(graph).unwrap_or(graphics.renderer.get_frame_size());
            self.text = format!(
                "{whole:.1} ms, at worst {:.1}\nSteps {steps:.1} ms, drawing {drawing:.1} ms\n{} calls, {} thousand triangles\n{width} × {height} pixels",
                milliseconds(worst),
                drawn.draw_calls,
                drawn.triangles_rendered / 1000,
            );
        }
        &self.text
    }
}
