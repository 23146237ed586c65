//! The `doctor` command: what this machine has, with advice where something is wrong.

mod live;

use crate::{store, window};
use fulcrum_input::{PadReport, Settings};
use fulcrum_protocol::prelude::*;
use fulcrum_xr::Runtime;
use fyrox::{engine::GraphicsContext, window::WindowAttributes};
use std::{env::consts, process::ExitCode};

pub(crate) fn run(is_live: bool, flush_log: impl Fn() + 'static) -> ExitCode {
    println!("Fulcrum: {}, for {} on {}", env!("CARGO_PKG_VERSION"), consts::OS, consts::ARCH);
    report_pads();
    let runtime = Runtime::connect().and_then(|runtime| {
        println!("OpenXR: {}", runtime.describe()?);
        runtime.details()?.iter().for_each(|(label, text)| println!("  {label}: {text}"));
        Ok(runtime)
    });
    let mut runtime = runtime.map_err(|cause| println!("OpenXR: {cause}")).ok();
    report_settings();
    flush_log();
    let attributes = WindowAttributes::default().with_visible(is_live);
    let shown = window::with_attributes(attributes, runtime.is_some()).and_then(|mut executor| {
        crate::assets().install(&mut executor);
        executor.add_plugin(DriverPlugin { is_live });
        let failure = is_live.then(|| live::install(&mut executor, runtime.take(), flush_log));
        window::run(executor)?;
        failure.iter().filter_map(|it| it.get()).for_each(|cause| println!("OpenXR: {cause}"));
        Ok(())
    });
    shown.unwrap_or_else(|problem| println!("Graphics: {problem}"));
    window::limit_exit();
    ExitCode::SUCCESS
}

fn report_pads() {
    match fulcrum_input::list_pads() {
        Ok(pads) if pads.is_empty() => println!(
            "Gamepad: none. Pair one in the system's Bluetooth settings, and press a button to wake it."
        ),
        Ok(pads) => pads.iter().for_each(|pad| println!("Gamepad: {}", describe(pad))),
        Err(cause) => {
            let advice =
                if cfg!(windows) { "Xbox pads still work" } else { "Check that udev is running" };
            println!("Gamepad: they cannot be listed ({cause}). {advice}.")
        }
    }
}

fn report_settings() {
    if let Some(path) = store::folder().map(|folder| folder.join("settings.toml")) {
        match Settings::load(&path) {
            Ok(_) if path.exists() => println!("Settings: {}", path.display()),
            Ok(_) => println!("Settings: the defaults. To change them, create {}", path.display()),
            Err(cause) => {
                println!("Settings: {cause}. The game uses the defaults until that is mended.")
            }
        }
    }
}

fn describe(pad: &PadReport) -> String {
    let mapping = pad.mapping.unwrap_or(
        "no known mapping (bind its buttons by code, such as \"pad.288\", in the settings)",
    );
    let rumble = if pad.can_rumble { "rumble" } else { "no rumble" };
    let battery = pad.battery.map_or(String::new(), |percent| format!(", battery {percent}%"));
    format!("{}, {mapping}, {rumble}{battery}", pad.name)
}

/// Prints the graphics driver, which is known only once there is a window.
#[derive(Debug, Visit, Reflect)]
#[reflect(non_cloneable)]
struct DriverPlugin {
    is_live: bool,
}

impl Plugin for DriverPlugin {
    fn on_graphics_context_initialized(&mut self, context: PluginContext) -> GameResult {
        if let GraphicsContext::Initialized(graphics) = context.graphics_context
            && let Some(driver) = fulcrum_xr::gl_driver(graphics.renderer.graphics_server())
        {
            let is_software =
                ["llvmpipe", "softpipe", "GDI Generic"].iter().any(|name| driver.contains(name));
            let advice =
                ". It draws without a graphics card, so it is slow: install your card's driver.";
            println!("Graphics: {driver}{}", if is_software { advice } else { "" });
        }
        if !self.is_live {
            context.loop_controller.exit();
        }
        Ok(())
    }
}
