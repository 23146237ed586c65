//! The Fulcrum window: it hands the editor's events to the tools, and shows their state.

mod widgets;

use crate::{
    connections,
    level::{Level, outline},
    pointer::{Pointer, Tool},
    preview::Preview,
    problems::Problems,
    wiring::Wiring,
};
use fulcrum_protocol::prelude::*;
use fyrox::{
    engine::ApplicationLoopController,
    gui::{
        message::{KeyCode, MouseButton, UiMessage},
        widget::WidgetMessage,
    },
};
use fyroxed_base::{Editor, Message, plugin::EditorPlugin};
use widgets::{Request, Widgets};

const IDLE: &str = "Add things from Create > Fulcrum.";

#[derive(Default)]
pub struct Panel {
    widgets: Widgets,
    pointer: Pointer,
    preview: Option<Preview>,
    problems: Problems,
    /// Ticks until the level is checked again. Its transforms are current only after one.
    check_in: Option<u8>,
}

fn control(level: &Level) -> Option<Handle<Node>> {
    level
        .selected(|node| outline(node).is_some_and(|outline| outline.previews()))
        .map(|node| node.handle())
}

fn path(level: &Level) -> Option<Handle<Node>> {
    level.selected(crate::waypoints::is_path).map(|node| node.handle())
}

impl Panel {
    pub fn is_previewing(&self) -> bool {
        self.preview.is_some()
    }

    fn serve(&mut self, request: Request, editor: &mut Editor) {
        let Some(level) = Level::of(editor) else { return };
        match (request, &mut self.pointer.tool) {
            (Request::Wire, Tool::Wire(_))
            | (Request::Waypoints, Tool::Waypoints(_))
            | (Request::Part, Tool::Part) => self.pointer.take_up(editor, Tool::None),
            (Request::Wire, _) => self.pointer.take_up(editor, Tool::Wire(Wiring::default())),
            (Request::Part, _) => self.pointer.take_up(editor, Tool::Part),
            (Request::Remove(connection), _) => connection.remove(editor),
            (Request::Waypoints, _) => {
                let tool = path(&level).map_or(Tool::None, Tool::Waypoints);
                self.pointer.take_up(editor, tool);
            }
            (Request::Answer(choice), Tool::Wire(wiring)) => {
                let is_made = wiring.answer(editor, &choice);
                if is_made {
                    self.pointer.take_up(editor, Tool::None);
                }
            }
            (Request::Preview(share), _) => {
                self.preview =
                    self.preview.take().or_else(|| Preview::start(editor, control(&level)?));
                self.preview.iter_mut().for_each(|preview| preview.share = share);
            }
            (Request::Show(node), _) if level.graph.is_valid_handle(node) => {
                editor.message_sender.send(Message::SelectObject { handle: node.into() });
                editor.message_sender.send(Message::LocateObject { handle: node.into() });
            }
            _ => {}
        }
    }
}

impl EditorPlugin for Panel {
    fn on_start(&mut self, editor: &mut Editor) {
        self.widgets = Widgets::build(editor);
    }

    fn on_sync_to_model(&mut self, _: &mut Editor) {
        self.check_in = Some(2);
    }

    fn on_scene_changed(&mut self, editor: &mut Editor) {
        self.on_leave_preview_mode(editor);
        self.on_sync_to_model(editor);
    }

    fn on_ui_message(&mut self, message: &mut UiMessage, editor: &mut Editor) {
        // Whatever else the designer does, such as copying a node, must meet the real nodes.
        let may_edit = match message.data() {
            Some(WidgetMessage::MouseDown { button, .. }) => {
                let is_orbit = *button != MouseButton::Left
                    && message.destination() == editor.scene_viewer.frame();
                !is_orbit && !self.widgets.is_on_slider(message, editor)
            }
            Some(WidgetMessage::KeyDown(key)) => {
                matches!(key, KeyCode::ControlLeft | KeyCode::ControlRight | KeyCode::Escape)
            }
            _ => false,
        };
        if may_edit {
            self.on_leave_preview_mode(editor);
        }
        self.pointer.on_ui_message(message, editor);
        if let Some(request) = self.widgets.request(message, editor) {
            self.serve(request, editor);
        }
    }

    fn on_message(&mut self, message: &Message, editor: &mut Editor) {
        match message {
            Message::AddScene { scene, path } => self.problems.on_open(editor, path, &scene.graph),
            Message::SelectionChanged { .. } => {
                // The World Viewer picks too.
                let picked = Level::of(editor).and_then(|level| level.selected.first().copied());
                if let (Tool::Wire(wiring), Some(node)) = (&mut self.pointer.tool, picked)
                    && wiring.pick(editor, node)
                {
                    self.pointer.take_up(editor, Tool::None);
                }
            }
            _ => {}
        }
        let is_harmless = matches!(
            message,
            Message::SetInteractionMode(_)
                | Message::SyncNodeHandleName { .. }
                | Message::SyncInteractionModes
        );
        if !is_harmless {
            self.on_leave_preview_mode(editor);
        }
        if matches!(
            message,
            Message::AddScene { .. }
                | Message::SetCurrentScene(_)
                | Message::CloseScene(_)
                | Message::NewScene
        ) {
            self.pointer.take_up(editor, Tool::None);
        }
    }

    fn on_leave_preview_mode(&mut self, editor: &mut Editor) {
        if let Some(preview) = self.preview.take() {
            preview.end(editor);
            self.widgets.reset_slider(editor);
        }
    }

    /// This keeps the editor updating.
    fn is_in_preview_mode(&self, _: &Editor) -> bool {
        self.preview.is_some() || self.check_in.is_some()
    }

    fn on_update(&mut self, editor: &mut Editor, _: ApplicationLoopController) {
        self.pointer.update(editor);
        self.preview.iter_mut().for_each(|preview| preview.step(editor));
        if self.check_in == Some(0) {
            let problems = self.problems.find(editor);
            self.widgets.list(editor, problems);
            let wires = Level::of(editor).map(|level| connections::of_selection(&level));
            self.widgets.list_wires(editor, wires.unwrap_or_default());
        }
        self.check_in = self.check_in.and_then(|ticks| ticks.checked_sub(1));

        let level = Level::of(editor);
        let previewing = self
            .preview
            .as_ref()
            .map(|preview| format!("Previewing at {:.2}. This is never saved.", preview.share));
        let prompt = level.as_ref().and_then(|level| self.pointer.prompt(level));
        let prompt = prompt.unwrap_or((previewing.unwrap_or(IDLE.into()), Vec::new()));
        let usable = [
            level.is_some(),
            level.as_ref().and_then(path).is_some(),
            level.as_ref().and_then(control).is_some(),
            level.is_some(),
        ];
        self.widgets.update(editor, prompt, usable);
    }

    fn on_post_update(&mut self, editor: &mut Editor, _: ApplicationLoopController) {
        self.pointer.draw(editor);
    }
}
