//! The devices of a desktop: the window's mouse and keyboard, and gamepads.

mod layout;
mod pads;
mod report;
mod rumble;
mod window;
#[cfg(windows)]
mod xinput;

pub use report::{PadReport, list_pads};

use crate::Input;
use fulcrum_protocol::prelude::*;
use fyrox::{
    engine::GraphicsContext,
    event::{Event, WindowEvent},
};

/// Feeds the mouse, the keyboard and gamepads into an [`Input`], and lets scripts reach it.
#[derive(Debug, Default, Visit, Reflect)]
#[reflect(non_cloneable)]
pub struct InputPlugin {
    #[visit(skip)]
    #[reflect(hidden)]
    input: Input,
    #[visit(skip)]
    #[reflect(hidden)]
    window: window::Window,
    #[visit(skip)]
    #[reflect(hidden)]
    pads: Option<pads::Pads>,
}

impl InputPlugin {
    /// A plugin that feeds `input`. The default one has its own, with the default settings.
    pub fn new(input: Input) -> Self {
        Self { input, ..Self::default() }
    }

    /// The devices.
    pub fn input(&self) -> &Input {
        &self.input
    }

    /// Whether the window has the mouse. A click takes it, and Escape or a menu gives it back.
    pub fn has_mouse(&self) -> bool {
        self.window.has_mouse() || self.pads.is_none()
    }
}

impl Plugin for InputPlugin {
    // Real devices come with the window, so that a run with none cannot be disturbed.
    fn on_graphics_context_initialized(&mut self, context: PluginContext) -> GameResult {
        if self.input.lock().is_scripted {
            return Ok(());
        }
        let has_focus = matches!(context.graphics_context, GraphicsContext::Initialized(it) if it.window.has_focus());
        self.pads = Some(pads::Pads::start(self.input.clone(), has_focus));
        self.window.open(context.graphics_context);
        Ok(())
    }

    fn on_os_event(&mut self, event: &Event<()>, context: PluginContext) -> GameResult {
        if let Some(pads) = &self.pads {
            if let Event::WindowEvent { event: WindowEvent::Focused(has_focus), .. } = event {
                pads.set_window_focus(*has_focus);
            }
            self.window.handle(event, context.graphics_context, &mut self.input.lock());
        }
        Ok(())
    }
}
