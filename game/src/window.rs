//! Opens the game's window, and runs its loop.

use fyrox::{
    dpi::LogicalSize,
    engine::{GraphicsContextParams, executor::Executor},
    event_loop::EventLoop,
    window::WindowAttributes,
};
use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    time::Duration,
};

const NO_OPENGL: &str = "OpenGL 3.3 is not available. Install your graphics card's driver.";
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

/// Runs the executor, which panics if it cannot make a GL context.
pub(crate) fn run(executor: Executor) -> Result<(), String> {
    catch_unwind(AssertUnwindSafe(|| executor.run())).map_err(|panic| {
        let text = panic
            .downcast_ref::<String>()
            .map(String::as_str)
            .or(panic.downcast_ref::<&str>().copied());
        match text.unwrap_or_default() {
            text if text.contains("graphics context") => NO_OPENGL.into(),
            text => format!(
                "a fault in the game ({text}). Please report it, with what `fulcrum doctor` prints."
            ),
        }
    })
}

/// Ends the process if it is still there in a few seconds. An OpenXR runtime can hang as it is
/// closed, or in its own handlers at exit.
#[allow(unsafe_code)]
pub(crate) fn limit_exit() {
    std::thread::spawn(|| {
        std::thread::sleep(Duration::from_secs(5));
        // SAFETY: neither takes a pointer, or runs a handler.
        unsafe {
            #[cfg(windows)]
            {
                use windows_sys::Win32::System::Threading::{GetCurrentProcess, TerminateProcess};
                TerminateProcess(GetCurrentProcess(), 0);
            }
            libc::_exit(0)
        }
    });
}
