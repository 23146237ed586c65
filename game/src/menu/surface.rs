//! Shows the menu and the objective: in the window, or on a panel in a headset.

use super::{
    Page,
    panel::{self, Panel},
    steering::Pointed,
    view::{HEIGHT, Heading, View, WIDTH},
};
use fulcrum_input::{Device, Devices, Tracking};
use fulcrum_protocol::prelude::*;
use fyrox::{
    core::color::Color,
    engine::GraphicsContext,
    event::{MouseScrollDelta, WindowEvent},
    gui::UserInterface,
    scene::Scene,
};
use std::{
    io::Write,
    time::{Duration, Instant},
};

/// How long a new objective hangs before the eyes.
const READING_TIME: Duration = Duration::from_secs(6);

/// All that the picture depends on.
#[derive(Clone, Default, PartialEq)]
struct Shown {
    page: Option<Page>,
    objective: Option<(Heading, String)>,
    /// Of the window. It is None in a headset.
    size: Option<Vector2<f32>>,
    dot: Option<Vector2<f32>>,
}

#[derive(Default)]
pub(crate) struct Surface {
    window: Handle<UserInterface>,
    view: View,
    panel: Option<Panel>,
    room: (Handle<Scene>, Isometry3<f32>),
    shown: Shown,
    objective: Option<((Heading, String), Instant)>,
    cursor: Vector2<f32>,
    /// What the mouse has done since it was last asked.
    mouse: Pointed,
    /// Where a controller or the gaze meets the panel, and where that last chose a row.
    dot: Option<Vector2<f32>>,
    dot_at_rest: Vector2<f32>,
    is_by_controller: bool,
    prints: bool,
}

impl Surface {
    /// With `prints`, each page is also written on standard output.
    pub fn new(prints: bool) -> Self {
        Self { prints, ..Self::default() }
    }

    pub fn on_window_event(&mut self, event: &WindowEvent) {
        match event {
            WindowEvent::CursorMoved { position, .. } => {
                self.cursor = Vector2::new(position.x, position.y).cast();
                self.mouse.has_moved = self.shown.page.is_some();
            }
            WindowEvent::MouseWheel { delta: MouseScrollDelta::LineDelta(_, lines), .. }
                if self.shown.page.is_some() =>
            {
                self.mouse.scrolled -= *lines as isize
            }
            _ => {}
        }
    }

    pub fn point(&mut self, tracking: &Tracking, devices: &Devices) -> Pointed {
        let mouse = std::mem::take(&mut self.mouse);
        let (Some(head), Some(panel)) = (tracking.head, &mut self.panel) else {
            let row = self.view.row_at(self.cursor);
            return Pointed {
                row: row.map(|(row, _)| row),
                lowers: row.is_some_and(|(_, lowers)| lowers),
                ..mouse
            };
        };
        let main = usize::from(!devices.settings.vr.left_handed);
        let mut hands =
            [main, 1 - main].map(|side| tracking.controllers[side]).into_iter().flatten();
        let hand = hands
            .find_map(|hand| hand.aim.or(hand.pose))
            .filter(|_| devices.device() != Device::Pad);
        (self.dot, self.is_by_controller) = (panel.aim(&hand.unwrap_or(head)), hand.is_some());
        // No hand or head is ever quite still.
        let moved = self.dot.filter(|dot| (dot - self.dot_at_rest).norm() > 25.0);
        self.dot_at_rest = moved.unwrap_or(self.dot_at_rest);
        let row = self.dot.and_then(|dot| panel.view.row_at(dot));
        Pointed {
            row: row.map(|(row, _)| row),
            lowers: row.is_some_and(|(_, lowers)| lowers),
            has_moved: moved.is_some(),
            ..mouse
        }
    }

    /// Has the panel hung afresh in a new scene, and after a recentre.
    pub fn follow_room(&mut self, scene: Handle<Scene>, centring: Isometry3<f32>) {
        if std::mem::replace(&mut self.room, (scene, centring)) != self.room {
            self.panel.iter_mut().for_each(|panel| panel.place = None);
        }
    }

    pub fn show(
        &mut self,
        context: &mut PluginContext,
        scene: Handle<Scene>,
        page: Option<Page>,
        objective: Option<(Heading, String)>,
        head: Option<Isometry3<f32>>,
    ) -> GameResult {
        let GraphicsContext::Initialized(graphics) = context.graphics_context else {
            return Ok(());
        };
        let size = head.is_none().then(|| graphics.renderer.get_frame_bounds());
        if objective.as_ref() != self.objective.as_ref().map(|(text, _)| text) {
            self.objective = objective.map(|text| (text, Instant::now()));
        }
        let objective = self.objective.as_ref().filter(|(_, since)| {
            page.is_none() && (head.is_none() || since.elapsed() < READING_TIME)
        });
        let now = Shown {
            objective: objective.map(|(text, _)| text.clone()),
            size,
            dot: self.dot.filter(|_| page.is_some() && head.is_some()),
            page,
        };
        let before = std::mem::replace(&mut self.shown, now);
        if before != self.shown {
            self.lay_out(context)?;
        }
        // On a new page, the lit row is the one that the trigger would choose.
        let [old, new] =
            [&before, &self.shown].map(|shown| shown.page.as_ref().map(|page| &page.title));
        if old != new && self.is_by_controller {
            self.dot_at_rest = Vector2::zeros();
        }
        if let Some((_, text)) = self
            .shown
            .objective
            .as_ref()
            .filter(|_| self.prints && before.objective != self.shown.objective)
        {
            let _ =
                writeln!(std::io::stdout(), "message {}", serde_json::Value::from(text.as_str()));
        }
        if before.page != self.shown.page || before.size != size {
            self.print();
        }
        if let Some(panel) = &mut self.panel {
            let is_wanted = self.shown.page.is_some() || self.shown.objective.is_some();
            if before.page.is_some() != self.shown.page.is_some() || !is_wanted || head.is_none() {
                panel.place = None;
            }
            head.filter(|_| is_wanted)
                .inspect(|head| panel.face(head, scene, &context.scenes[scene].graph));
            panel.pose(context, scene, self.is_by_controller && self.shown.dot.is_some());
        }
        Ok(())
    }

    fn lay_out(&mut self, context: &mut PluginContext) -> GameResult {
        if self.window.is_none() {
            self.window = context.user_interfaces.add(UserInterface::new(Vector2::repeat(HEIGHT)));
        }
        let (window, shown) = (&mut context.user_interfaces[self.window], &self.shown);
        let scale = shown.size.map_or(1.0, |size| (size.y / HEIGHT).min(size.x / WIDTH).max(0.1));
        self.view.clear(window, scale);
        let (ui, view, left, corner) = match shown.size {
            // To one side, where there is room, so that the scene can be seen.
            Some(size) => {
                (window, &mut self.view, ((size.x / scale - WIDTH) / 2.0).min(60.0), [20.0, 20.0])
            }
            None => {
                let Panel { ui, view, .. } = self.panel.get_or_insert_with(Panel::new);
                view.clear(ui, panel::SCALE);
                (ui, view, 0.0, [110.0, 480.0])
            }
        };
        shown.page.iter().for_each(|page| view.page(ui, left, page));
        shown.objective.iter().for_each(|text| view.objective(ui, corner, text));
        if let Some(dot) = shown.dot.map(|dot| dot / panel::SCALE) {
            view.plate(ui, [dot.x - 7.0, dot.y - 7.0, 14.0, 14.0], Color::WHITE);
        }
        match (shown.size, &mut self.panel) {
            (Some(size), _) => {
                let window = &mut context.user_interfaces[self.window];
                while window.poll_message().is_some() {}
                window.update(size, 0.0, &Default::default());
                Ok(())
            }
            (None, panel) => panel.as_mut().map_or(Ok(()), |panel| panel.repaint(context)),
        }
    }

    /// One line, with each row's middle in pixels of the window or the panel.
    fn print(&self) {
        let view = self
            .panel
            .as_ref()
            .filter(|_| self.shown.size.is_none())
            .map_or(&self.view, |panel| &panel.view);
        let described = self.shown.page.as_ref().map(|page| {
            let place = |index| view.rows.iter().find(|row| row.0 == index).map(|row| [row.1.center().x, row.1.center().y]);
            let rows = page.rows.iter().enumerate().map(|(index, row)| serde_json::json!([row.label, row.value, place(index)]));
            serde_json::json!({ "title": page.title, "note": page.note, "hint": page.hint, "selected": page.selected, "rows": Vec::from_iter(rows) })
        });
        if self.prints {
            let _ = writeln!(std::io::stdout(), "menu {}", described.unwrap_or_default());
        }
    }
}
