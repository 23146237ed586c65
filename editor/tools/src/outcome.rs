//! What a tool's action comes to, and how the designer is told of one that cannot be done.

use fyroxed_base::Editor;
use std::error::Error;

pub const NO_LEVEL: &str = "open a level first";

pub type Outcome<T = ()> = Result<T, Box<dyn Error>>;

pub fn complain(editor: &Editor, cause: &dyn std::fmt::Display) {
    let (title, text) = (Some("Fulcrum".into()), Some(format!("That cannot be done: {cause}.")));
    let message = fyrox::gui::messagebox::MessageBoxMessage::Open { title, text };
    editor.engine.user_interfaces.first().send(editor.validation_message_box, message);
}
