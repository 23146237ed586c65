//! The `doctor` command: what this machine has, with advice where something is wrong.

use crate::{store, window};
use fulcrum_input::{PadReport, Settings};
use fulcrum_protocol::prelude::*;
use fulcrum_xr::Runtime;
use fyrox::{engine::GraphicsContext, window::WindowAttributes};
use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    process::ExitCode,
    sync::mpsc::{Sender, channel},
};

pub(crate) fn run() -> ExitCode {
    println!("Graphics: {}", graphics().unwrap_or_else(|problem| problem));
    match fulcrum_input::list_pads() {
        Ok(pads) if pads.is_empty() => println!(
            "Gamepad: none. Pair one in the system's Bluetooth settings, and press a button to wake it."
        ),
        Ok(pads) => pads.iter().for_each(|pad| println!("Gamepad: {}", describe(pad))),
        Err(cause) => {
            println!("Gamepad: they cannot be listed ({cause}). Check that udev is running.")
        }
    }
    println!(
        "OpenXR: {}",
        Runtime::connect()
            .and_then(|runtime| runtime.describe())
            .unwrap_or_else(|cause| cause.to_string())
    );
    if let Some(path) = store::folder().map(|folder| folder.join("settings.toml")) {
        match Settings::load(&path) {
            Ok(_) if path.exists() => println!("Settings: {}", path.display()),
            Ok(_) => println!("Settings: the defaults. To change them, create {}", path.display()),
            Err(cause) => {
                println!("Settings: {cause}. The game uses the defaults until that is mended.")
            }
        }
    }
    ExitCode::SUCCESS
}

fn describe(pad: &PadReport) -> String {
    let mapping = pad.mapping.unwrap_or(
        "no known mapping (bind its buttons by code, such as \"pad.288\", in the settings)",
    );
    let rumble = if pad.can_rumble { "rumble" } else { "no rumble" };
    let battery = pad.battery.map_or(String::new(), |percent| format!(", battery {percent}%"));
    format!("{}, {mapping}, {rumble}{battery}", pad.name)
}

fn graphics() -> Result<String, String> {
    let mut executor =
        window::with_attributes(WindowAttributes::default().with_visible(false), false)?;
    crate::assets().install(&mut executor);
    let (report, driver) = channel();
    executor.add_plugin(DriverPlugin { report });
    // The executor panics if it cannot make a context.
    let _ = catch_unwind(AssertUnwindSafe(|| executor.run()));
    let driver = driver
        .try_recv()
        .map_err(|_| "OpenGL 3.3 is not available. Install your graphics card's driver.")?;
    let is_software =
        ["llvmpipe", "softpipe", "GDI Generic"].iter().any(|name| driver.contains(name));
    Ok(if is_software {
        format!(
            "{driver}. It draws without a graphics card, so it is slow: install your card's driver."
        )
    } else {
        driver
    })
}

#[derive(Debug, Visit, Reflect)]
#[reflect(non_cloneable, hide_all)]
struct DriverPlugin {
    #[visit(skip)]
    report: Sender<String>,
}

impl Plugin for DriverPlugin {
    fn on_graphics_context_initialized(&mut self, context: PluginContext) -> GameResult {
        if let GraphicsContext::Initialized(graphics) = context.graphics_context
            && let Some(driver) = fulcrum_xr::gl_driver(graphics.renderer.graphics_server())
        {
            let _ = self.report.send(driver);
        }
        context.loop_controller.exit();
        Ok(())
    }
}
