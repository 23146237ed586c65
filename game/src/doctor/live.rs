//! `doctor --live`: shows each control as it moves, in the window, the headset and the terminal.

use crate::menu::{Page, Row, Surface};
use fulcrum_input::{Input, InputPlugin};
use fulcrum_protocol::{Clock, Feedback, Side, prelude::*};
use fulcrum_xr::{Connection, Runtime, XrError};
use fyrox::{
    engine::executor::Executor,
    event::{Event, WindowEvent},
    keyboard::KeyCode,
    scene::{Scene, base::BaseBuilder, camera::CameraBuilder},
};
use std::{
    collections::BTreeMap,
    fmt,
    sync::{Arc, OnceLock},
};

const MOST_ROWS: usize = 6;

/// Returns where the cause will be, if the session cannot be made.
pub(super) fn install(
    executor: &mut Executor,
    runtime: Option<Runtime>,
    flush_log: impl Fn() + 'static,
) -> Arc<OnceLock<XrError>> {
    let (input, clock, mut scene) = (Input::default(), Clock::install(executor), Scene::new());
    let camera = CameraBuilder::new(BaseBuilder::new()).build(&mut scene.graph);
    scene.graph[camera].set_position(Vector3::y() * fulcrum_input::EYE_HEIGHT);
    let xr = crate::play::xr_plugin(runtime, input.clone(), clock);
    let scene = executor.scenes.add(scene);
    executor.add_plugin(InputPlugin::new(input.clone()));
    let (headset, flush_log) = (xr.connection(), Box::new(flush_log));
    let (surface, values, latest, status) = Default::default();
    let live = Live { input, headset, scene, surface, values, latest, status, flush_log };
    executor.add_plugin(LivePlugin { live });
    let failure = xr.start_failure();
    executor.add_plugin(xr);
    failure
}

struct Live {
    input: Input,
    headset: Connection,
    scene: Handle<Scene>,
    surface: Surface,
    /// Of each control that is off its rest, in tenths.
    values: BTreeMap<String, i32>,
    /// The controls that moved last, newest first.
    latest: Vec<Row>,
    status: String,
    flush_log: Box<dyn Fn()>,
}

impl Live {
    fn read(&mut self) {
        let mut devices = self.input.lock();
        let frame = devices.take_frame();
        let tenths = devices
            .readings()
            .into_iter()
            .map(|(name, value)| (name, (value * 10.0).round() as i32));
        let old =
            std::mem::replace(&mut self.values, tenths.filter(|(_, value)| *value != 0).collect());
        let released =
            old.keys().filter(|name| !self.values.contains_key(*name)).map(|name| (name, &0));
        for (name, &value) in
            self.values.iter().chain(released).filter(|(name, it)| old.get(*name) != Some(it))
        {
            let shown = format!("{:.1}", value as f32 / 10.0);
            println!("{name}: {shown}");
            self.latest.retain(|row| row.label != *name);
            self.latest.insert(0, Row { label: name.clone(), value: shown, is_adjustable: false });
            self.latest.truncate(MOST_ROWS);
            if value == 10 && !name.contains("stick") && !name.contains("tracked") {
                // A button is not known by its hand, so it pulses both.
                let sides = [(Side::Left, "Right hand"), (Side::Right, "Left hand")];
                for (side, _) in sides.into_iter().filter(|(_, other)| !name.starts_with(other)) {
                    devices.pulse(Feedback { side, strength: 0.8, seconds: 0.2 });
                }
            }
        }
        let status = match (self.headset.is_joined(), self.headset.profile(), frame.tracking.head) {
            (false, ..) => "Headset: none.".into(),
            (true, _, None) => "Headset: put it on.".into(),
            (true, profile, Some(head)) => format!(
                "Headset: {:.1} m above the floor. Controllers: {}.",
                head.translation.y,
                profile.unwrap_or("none")
            ),
        };
        let prompts =
            devices.describe("\nHold: {grab}. Walk: {walk}. Jump: {jump}. Pause: {menu}.");
        let status = status + &prompts;
        if status != self.status {
            println!("{status}");
            self.status = status;
        }
    }

    fn draw(&mut self, context: &mut PluginContext) -> GameResult {
        let page = Page {
            title: "Doctor".into(),
            note: format!("Work each control. A press sends a pulse.\n{}", self.status),
            rows: self.latest.clone(),
            hint: "Escape: quit".into(),
            ..Page::default()
        };
        let devices = self.input.lock();
        self.surface.follow_room(self.scene, devices.centring());
        let head = devices.head();
        drop(devices);
        self.surface.show(context, self.scene, Some(page), None, head)
    }
}

#[derive(Visit, Reflect)]
#[reflect(non_cloneable, hide_all)]
struct LivePlugin {
    #[visit(skip)]
    live: Live,
}

impl fmt::Debug for LivePlugin {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("LivePlugin")
    }
}

impl Plugin for LivePlugin {
    fn on_os_event(&mut self, event: &Event<()>, context: PluginContext) -> GameResult {
        match event {
            Event::AboutToWait => self.live.read(),
            Event::WindowEvent { event: WindowEvent::KeyboardInput { event, .. }, .. }
                if event.physical_key == KeyCode::Escape =>
            {
                context.loop_controller.exit()
            }
            Event::LoopExiting => crate::window::limit_exit(),
            _ => {}
        }
        (self.live.flush_log)();
        Ok(())
    }

    fn before_rendering(&mut self, mut context: PluginContext) -> GameResult {
        self.live.draw(&mut context)
    }
}
