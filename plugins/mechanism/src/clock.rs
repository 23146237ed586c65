//! The one clock that scripts and physics take their timestep from.

use crate::prelude::*;
use fulcrum_values::Pacing;
use fyrox::{core::parking_lot::Mutex, engine::executor::Executor, event::Event, scene::Scene};
use std::{sync::Arc, time::Instant};

/// Seconds. The executor runs a tick whenever its lag is at least this.
const TICK: f32 = 0.001;

/// Sets the timestep of a scene's next steps, for its physics and for every Fulcrum script.
#[doc(alias = "timestep")]
pub fn set_step_length(scene: &mut Scene, seconds: f32) {
    scene.graph.physics.integration_parameters.get_value_mut_silent().dt = Some(seconds);
}

#[derive(Debug, Default)]
struct State {
    pacing: Pacing,
    /// When the executor last read the wall clock, as nearly as a plugin can tell.
    last_frame: Option<Instant>,
    this_frame: Option<Instant>,
    paced_by_display: bool,
}

impl State {
    /// The executor is about to add the time since its last frame to `lag`, and to pass the sum
    /// to one tick. Leaves `lag` so that the sum is the next step.
    fn steer(&mut self, lag: &mut f32) {
        let now = Instant::now();
        self.this_frame = Some(now);
        let elapsed = self.last_frame.map_or(0.0, |then| (now - then).as_secs_f32());
        *lag = self.pacing.peek().unwrap_or(-1.0) - elapsed;
    }
}

/// Makes the steps follow the frames: the wall clock's, or a headset's. Without it, the executor
/// steps at a fixed 60 Hz, which judders on any other display. Clones share one clock.
#[derive(Clone, Debug, Default)]
pub struct Clock(Arc<Mutex<State>>);

impl Clock {
    /// Takes over the pacing of `executor`. Call it before adding a plugin that uses the clock.
    pub fn install(executor: &mut Executor) -> Self {
        executor.set_desired_update_rate(1.0 / TICK);
        executor.set_throttle_threshold(TICK);
        executor.set_throttle_frame_interval(0);
        let clock = Self::default();
        executor.add_plugin(ClockPlugin { clock: clock.clone() });
        clock
    }

    /// Gives the length of this frame by a display's own clock. Call it on `Event::AboutToWait`,
    /// with the context's `lag`. The wall clock takes over again after a frame without this call.
    pub fn display_frame(&self, seconds: f32, lag: &mut f32) {
        let mut state = self.0.lock();
        if !std::mem::replace(&mut state.paced_by_display, true) {
            state.pacing = Pacing::default();
        }
        state.pacing.add_frame(seconds);
        state.steer(lag);
    }
}

#[derive(Debug, Visit, Reflect)]
#[reflect(non_cloneable)]
struct ClockPlugin {
    #[visit(skip)]
    #[reflect(hidden)]
    clock: Clock,
}

impl Plugin for ClockPlugin {
    fn on_os_event(&mut self, event: &Event<()>, context: PluginContext) -> GameResult {
        if let Event::AboutToWait = event {
            let mut state = self.clock.0.lock();
            state.last_frame = state.this_frame;
            state.paced_by_display = false;
            let elapsed = state.last_frame.map_or(0.0, |then| then.elapsed().as_secs_f32());
            state.pacing.add_frame(elapsed);
            state.steer(context.lag);
        }
        Ok(())
    }

    fn update(&mut self, context: &mut PluginContext) -> GameResult {
        let mut state = self.clock.0.lock();
        let seconds = state.pacing.take().unwrap_or(TICK);
        context.scenes.iter_mut().for_each(|scene| set_step_length(scene, seconds));
        // After a tick, the executor takes one `TICK` off the lag and passes the rest to the next.
        *context.lag = state.pacing.peek().map_or(0.0, |next| next + TICK);
        Ok(())
    }
}
