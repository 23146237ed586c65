//! Plays a level in a window or a headset.

use crate::cli::Play;
use fulcrum_input::{Input, Settings};
use fulcrum_playtest::TracePlugin;
use fulcrum_protocol::{Clock, prelude::*};
use fulcrum_xr::{Runtime, XrPlugin};
use fyrox::{
    dpi::LogicalSize,
    engine::{GraphicsContext, GraphicsContextParams, executor::Executor},
    event_loop::EventLoop,
    renderer::QualitySettings,
    window::WindowAttributes,
};
use std::{error::Error, fmt, path::PathBuf, process::ExitCode};

pub(crate) fn settings_path() -> Option<PathBuf> {
    Some(directories::BaseDirs::new()?.config_dir().join("fulcrum").join("settings.toml"))
}

/// The level that a designer chose for an export, which has its `data` beside the executable.
fn exported_level() -> Option<PathBuf> {
    let folder = std::env::current_exe().ok()?.parent()?.to_owned();
    Some(folder.join(std::fs::read_to_string(folder.join("data/start_level.txt")).ok()?.trim()))
}

/// An executor with a window, which waits for the monitor unless it mirrors a headset.
pub(crate) fn windowed(window: WindowAttributes, is_vr: bool) -> Result<Executor, String> {
    let mut builder = EventLoop::builder();
    // A Wayland window is redrawn only when its monitor is, and that would pace the headset.
    #[cfg(target_os = "linux")]
    if is_vr && std::env::var_os("DISPLAY").is_some() {
        fyrox::platform::x11::EventLoopBuilderExtX11::with_x11(&mut builder);
    }
    let event_loop = builder.build().map_err(|_| "no window can be opened. Run it on a desktop, where DISPLAY or WAYLAND_DISPLAY is set.")?;
    let params = GraphicsContextParams {
        window_attributes: window.with_title("Fulcrum"),
        vsync: !is_vr,
        msaa_sample_count: None,
        graphics_server_constructor: Default::default(),
        named_objects: false,
    };
    Ok(Executor::from_params(Some(event_loop), params))
}

pub(crate) fn run(play: Play, flush_log: impl Fn() + 'static) -> Result<ExitCode, Box<dyn Error>> {
    let settings = settings_path().map_or(Ok(Settings::default()), |path| Settings::load(&path));
    let input = Input::new(
        settings
            .inspect_err(|cause| eprintln!("warning: {cause}. Playing with the default settings."))
            .unwrap_or_default(),
    );
    let mut assets = crate::assets();
    let name =
        play.override_scene.or(play.level).or_else(exported_level).unwrap_or("workshop".into());
    let path = crate::find_level(&mut assets, &name)?;
    let runtime = play.vr.then(Runtime::connect).transpose()?;

    let size = if play.vr { LogicalSize::new(640, 480) } else { LogicalSize::new(1280, 720) };
    let mut executor = windowed(WindowAttributes::default().with_inner_size(size), play.vr)?;
    assets.install(&mut executor);
    let clock = Clock::install(&mut executor);
    crate::add_plugins(&mut executor, &input);
    let level = fulcrum_assets::load_level(&executor, &path)
        .map_err(|cause| format!("{}: {cause}", name.display()))?;
    for problem in crate::check::level_problems(&executor, &path, &level) {
        eprintln!("{problem}");
    }
    executor.scenes.add(level);
    executor.add_plugin(TracePlugin::new(play.trace));
    executor.add_plugin(GamePlugin { flush_log: Box::new(flush_log) });
    let failure = runtime.map(|runtime| {
        let plugin = XrPlugin::new(runtime, input, clock);
        let failure = plugin.start_failure();
        executor.add_plugin(plugin);
        failure
    });
    executor.run();
    failure
        .and_then(|failure| failure.get().cloned())
        .map_or(Ok(ExitCode::SUCCESS), |cause| Err(cause.into()))
}

#[derive(Visit, Reflect)]
#[reflect(non_cloneable, hide_all)]
struct GamePlugin {
    #[visit(skip)]
    flush_log: Box<dyn Fn()>,
}

impl fmt::Debug for GamePlugin {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("GamePlugin")
    }
}

impl Plugin for GamePlugin {
    fn on_graphics_context_initialized(&mut self, context: PluginContext) -> GameResult {
        if let GraphicsContext::Initialized(graphics) = context.graphics_context {
            // Effects in screen space differ between two eyes, and cost the most.
            let mut quality = QualitySettings {
                use_ssao: false,
                light_scatter_enabled: false,
                use_parallax_mapping: false,
                ..QualitySettings::high()
            };
            quality.hdr_settings.bloom_settings.use_bloom = false;
            graphics.renderer.set_quality_settings(&quality)?;
        }
        Ok(())
    }

    fn update(&mut self, _: &mut PluginContext) -> GameResult {
        (self.flush_log)();
        Ok(())
    }
}
