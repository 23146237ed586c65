//! Stops the inspector from making an edit of what it was only told to show.
//!
//! Fyrox 1.0.1 reports each inheritable field that it refreshes as changed. That edit wipes the redo
//! history after an undo, and gives all selected nodes the first one's value.

use fyrox::{
    core::pool::Handle,
    engine::ApplicationLoopController,
    gui::{inspector::InspectorMessage, message::UiMessage},
};
use fyroxed_base::{Editor, plugin::EditorPlugin};

/// It must come before the inspector's own plugin.
#[derive(Default)]
pub struct Echoes {
    /// A frame deals with the user's input first, so all that follows a refresh comes from that.
    has_refreshed: bool,
}

impl EditorPlugin for Echoes {
    fn on_update(&mut self, _: &mut Editor, _: ApplicationLoopController) {
        self.has_refreshed = false;
    }

    fn on_sync_to_model(&mut self, _: &mut Editor) {
        self.has_refreshed = true;
    }

    fn on_ui_message(&mut self, message: &mut UiMessage, _: &mut Editor) {
        if self.has_refreshed
            && matches!(message.data(), Some(InspectorMessage::PropertyChanged(_)))
        {
            message.destination = Handle::NONE;
        }
    }
}
