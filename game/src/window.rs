//! Opens the game's window.

use fyrox::{
    dpi::LogicalSize,
    engine::{GraphicsContextParams, executor::Executor},
    event_loop::EventLoop,
    window::WindowAttributes,
};

pub(crate) const DESKTOP: [u32; 2] = [1280, 720];
pub(crate) const MIRROR: [u32; 2] = [640, 480];

/// An executor with a window, which waits for the monitor unless it mirrors a headset.
pub(crate) fn open([width, height]: [u32; 2], is_vr: bool) -> Result<Executor, String> {
    with_attributes(
        WindowAttributes::default().with_inner_size(LogicalSize::new(width, height)),
        is_vr,
    )
}

pub(crate) fn with_attributes(window: WindowAttributes, is_vr: bool) -> Result<Executor, String> {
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
