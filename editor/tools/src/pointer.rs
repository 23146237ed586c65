//! What the left mouse button does in the view, while a tool has borrowed it from the editor's modes.

use crate::{
    aims::Swivel,
    commands::select,
    convert::meant,
    dials::Drag,
    level::{Level, ground_at, mesh_at},
    lines::{self, Style, anchor},
    outcome::complain,
    waypoints,
    wiring::{Prompt, Wiring},
};
use fulcrum_protocol::{Sketch, prelude::*};
use fyrox::{
    core::uuid::Uuid,
    gui::{
        message::{KeyCode, MouseButton, UiMessage},
        widget::WidgetMessage,
    },
};
use fyroxed_base::{Editor, Message, world::item::SceneItem};

#[derive(Default)]
pub enum Tool {
    #[default]
    None,
    /// The pointer is over a dial, or is dragging it.
    Dial(Drag, bool),
    /// The same, for the tip of a direction.
    Aim(Swivel, bool),
    /// The next click selects one part of a model.
    Part,
    Wire(Wiring),
    Waypoints(Handle<Node>),
}

#[derive(Default)]
pub struct Pointer {
    pub tool: Tool,
    /// The editor's mode, to go back to.
    mode: Option<Uuid>,
    pixel: Vector2<f32>,
    is_pressed: bool,
}

impl Pointer {
    pub fn take_up(&mut self, editor: &mut Editor, tool: Tool) {
        let entry = editor.scenes.current_scene_entry_mut();
        self.mode = entry.current_interaction_mode.or(self.mode);
        let mode = self.mode.filter(|_| matches!(tool, Tool::None));
        entry.set_interaction_mode(&mut editor.engine, mode);
        self.tool = tool;
    }

    /// Puts the tool down if the designer has chosen one of the editor's own.
    pub fn update(&mut self, editor: &Editor) {
        if editor.scenes.current_scene_entry_ref().current_interaction_mode.is_some() {
            self.tool = Tool::None;
        }
    }

    pub fn on_ui_message(&mut self, message: &UiMessage, editor: &mut Editor) {
        let in_view = message.destination() == editor.scene_viewer.frame();
        match message.data() {
            Some(WidgetMessage::KeyDown(KeyCode::Escape)) if !matches!(self.tool, Tool::None) => {
                self.take_up(editor, Tool::None)
            }
            // Any other row of the World Viewer is picked as the selection changes.
            Some(WidgetMessage::MouseDown { button: MouseButton::Left, .. }) if !in_view => {
                if let Tool::Wire(wiring) = &mut self.tool
                    && let Some(node) = selected_row(editor, message)
                    && wiring.pick(editor, node)
                {
                    self.take_up(editor, Tool::None);
                }
            }
            Some(WidgetMessage::MouseMove { pos, .. }) if in_view => {
                self.pixel = pos
                    - editor
                        .scene_viewer
                        .frame_bounds(editor.engine.user_interfaces.first())
                        .position;
                self.hover(editor);
            }
            Some(WidgetMessage::MouseDown { button: MouseButton::Left, .. }) if in_view => {
                self.is_pressed = true;
                if let Tool::Dial(_, is_dragged) | Tool::Aim(_, is_dragged) = &mut self.tool {
                    *is_dragged = true;
                }
            }
            Some(WidgetMessage::MouseUp { button: MouseButton::Left, .. })
                if std::mem::take(&mut self.is_pressed) =>
            {
                self.release(editor)
            }
            _ => {}
        }
    }

    fn hover(&mut self, editor: &mut Editor) {
        let Some(level) = Level::of(editor) else { return };
        match &mut self.tool {
            Tool::Dial(drag, true) => drag.follow(&level, self.pixel),
            Tool::Aim(swivel, true) => swivel.follow(&level, self.pixel),
            Tool::None | Tool::Dial(..) | Tool::Aim(..) if !self.is_pressed => {
                let dial = Drag::at(&level, self.pixel).map(|drag| Tool::Dial(drag, false));
                match dial.or_else(|| Swivel::at(&level, self.pixel).map(|it| Tool::Aim(it, false)))
                {
                    Some(tool) => self.take_up(editor, tool),
                    None if !matches!(self.tool, Tool::None) => self.take_up(editor, Tool::None),
                    None => {}
                }
            }
            _ => {}
        }
    }

    /// The editor's mode comes back in a later message, or it would take this release for its own click.
    fn release(&mut self, editor: &mut Editor) {
        let is_done = match &mut self.tool {
            Tool::None => false,
            Tool::Dial(..) | Tool::Aim(..) => true,
            Tool::Part => {
                let hit = mesh_at(editor, self.pixel, false).zip(Level::of(editor));
                let part =
                    hit.map(|((mesh, _), Level { graph, .. })| meant(graph, &graph[mesh]).handle());
                part.map(|part| editor.message_sender.send(Message::DoCommand(select(part))))
                    .is_some()
            }
            Tool::Wire(wiring) => wiring.click(editor, self.pixel),
            Tool::Waypoints(path) => {
                let is_there =
                    Level::of(editor).is_some_and(|level| level.graph.is_valid_handle(*path));
                if let Some(ground) = ground_at(editor, self.pixel).filter(|_| is_there)
                    && let Err(cause) = waypoints::extend(editor, *path, ground)
                {
                    complain(editor, &cause);
                }
                !is_there
            }
        };
        if is_done {
            match std::mem::take(&mut self.tool) {
                Tool::Dial(drag, _) => drag.finish(editor),
                Tool::Aim(swivel, _) => swivel.finish(editor),
                _ => {}
            }
            self.mode
                .inspect(|&mode| editor.message_sender.send(Message::SetInteractionMode(mode)));
        }
    }

    pub fn prompt(&self, level: &Level) -> Option<Prompt> {
        match &self.tool {
            Tool::None => None,
            Tool::Dial(drag, _) => Some((drag.describe(), Vec::new())),
            Tool::Aim(swivel, _) => Some((swivel.describe(), Vec::new())),
            Tool::Part => {
                Some(("Click a part of a model, such as a valve's wheel.".into(), Vec::new()))
            }
            Tool::Wire(wiring) => Some(wiring.prompt(level)),
            Tool::Waypoints(_) => {
                Some(("Click the ground to add waypoints. Esc ends.".into(), Vec::new()))
            }
        }
    }

    pub fn draw(&self, editor: &mut Editor) {
        let (Some(level), mut sketch) = (Level::of(editor), Sketch::default()) else { return };
        match &self.tool {
            Tool::Dial(drag, _) => drag.sketch(&level, &mut sketch),
            Tool::Aim(swivel, _) => swivel.sketch(&level, &mut sketch),
            Tool::Wire(wiring) => {
                let Ok(source) = level.graph.try_get_node(wiring.source) else { return };
                let (from, ray) = (anchor(level.graph, source), level.ray(self.pixel));
                lines::wire(
                    &mut sketch,
                    from,
                    ray.get_point((from.coords - ray.origin).norm()).into(),
                );
            }
            _ => return,
        }
        lines::show(
            editor,
            &sketch,
            if matches!(self.tool, Tool::Wire(_)) { Style::Wire } else { Style::OnTop },
        );
    }
}

/// The node whose row in the World Viewer a message is for, if that alone is selected.
fn selected_row(editor: &Editor, message: &UiMessage) -> Option<Handle<Node>> {
    let (_, row) = editor
        .engine
        .user_interfaces
        .first()
        .find_component_up::<SceneItem>(message.destination())?;
    Some(row.entity_handle.into())
        .filter(|&node| Level::of(editor).is_some_and(|it| it.selected == [node]))
}
