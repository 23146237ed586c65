//! An OpenXR runtime for tests, which the Khronos loader loads, and which misbehaves on cue.
//!
//! A test appends cues to the file that `SCRIPTED_CUES` names: see [`world`]. The runtime reports on
//! standard output, as lines of `xr` and JSON. A call that the specification forbids is a `violation`.
//! It trusts the pointers that it is given, and has one instance and one session.
#![allow(unsafe_code)]

mod actions;
mod frames;
mod graphics;
mod instance;
mod session;
mod spaces;
pub mod world;

use openxr::sys::{self, Result as Code};
use serde_json::json;
use std::{
    ffi::{CStr, c_char},
    sync::Mutex,
};

#[derive(Default)]
struct Runtime {
    script: world::Script,
    enabled: Vec<String>,
    actions: actions::Actions,
    session: session::Session,
    spaces: Vec<spaces::Space>,
    frames: frames::Frames,
}

type Outcome = Result<(), Code>;

static RUNTIME: Mutex<Option<Runtime>> = Mutex::new(None);

fn report(line: serde_json::Value) {
    println!("xr {line}");
}

/// Reports a violation unless `holds`.
fn demand(holds: bool, otherwise: Code, rule: &str) -> Outcome {
    holds.then_some(()).ok_or(otherwise).inspect_err(|_| report(json!({ "violation": rule })))
}

/// Runs one call, unless a cue has it fail or hang.
fn call(name: &str, body: impl FnOnce(&mut Runtime) -> Outcome) -> Code {
    let mut lock = RUNTIME.lock().unwrap();
    let runtime = lock.get_or_insert_default();
    if name == "xrPollEvent" || !runtime.session.exists {
        runtime.script.read();
    }
    if ["xrCreate", "xrDestroy", "xrBeginSession", "xrEndSession"]
        .iter()
        .any(|it| name.starts_with(it))
    {
        report(json!({ "call": name }));
    }
    if runtime.script.world.hangs_in == name {
        drop(lock);
        loop {
            std::thread::park();
        }
    }
    let failure = runtime.script.take_failure(name);
    failure.map_or_else(|| body(runtime), Err).err().unwrap_or(Code::SUCCESS)
}

/// Defines the calls of a module, and its `find`, which gives one by its name.
macro_rules! calls {
    ($(fn $name:ident($runtime:pat $(, $argument:tt: $kind:ty)*) $body:block)*) => {
        pub(crate) fn find(name: &str) -> Option<openxr::sys::pfn::VoidFunction> {
            $(if name == stringify!($name) {
                extern "system" fn entry($($argument: $kind),*) -> openxr::sys::Result {
                    crate::call(stringify!($name), |$runtime| $body)
                }
                // SAFETY: the caller casts it back to the signature that goes with its name.
                return Some(unsafe { std::mem::transmute::<*const (), openxr::sys::pfn::VoidFunction>(entry as *const ()) });
            })*
            None
        }
    };
}
use calls;

/// A `const char *` argument.
#[repr(transparent)]
#[derive(Clone, Copy)]
struct Text(*const c_char);

impl Text {
    fn read(self) -> String {
        // SAFETY: OpenXR's strings end in a zero.
        unsafe { CStr::from_ptr(self.0) }.to_string_lossy().into()
    }
}

/// An array argument, which may be null if it is empty.
fn array<'a, T>(first: *const T, count: u32) -> &'a [T] {
    // SAFETY: the caller's array has that many items, and outlives the call.
    if count == 0 { &[] } else { unsafe { std::slice::from_raw_parts(first, count as usize) } }
}

/// OpenXR's two-call idiom: gives the count, and fills as many items as there is room for.
fn enumerate<T, V>(
    (room, count, first): (u32, &mut u32, *mut T),
    values: impl IntoIterator<Item = V>,
    fill: impl Fn(&mut T, V),
) -> Outcome {
    let values = Vec::from_iter(values);
    *count = values.len() as u32;
    for (index, value) in values.into_iter().enumerate().take(room as usize) {
        // SAFETY: the caller's array has `room` items.
        fill(unsafe { &mut *first.add(index) }, value);
    }
    if room == 0 || room >= *count { Ok(()) } else { Err(Code::ERROR_SIZE_INSUFFICIENT) }
}

fn write_text(to: &mut [c_char], text: &str) {
    to.iter_mut().zip(text.bytes().chain([0])).for_each(|(to, byte)| *to = byte as c_char);
}

extern "system" fn unsupported() -> Code {
    demand(false, Code::ERROR_FUNCTION_UNSUPPORTED, "a call that is not scripted").unwrap_err()
}

unsafe extern "system" fn find(
    _: sys::Instance,
    name: *const c_char,
    found: *mut Option<sys::pfn::VoidFunction>,
) -> Code {
    let name = Text(name).read();
    let modules = [instance::find, session::find, spaces::find, actions::find, frames::find];
    let function = modules.iter().find_map(|find| find(&name));
    // Applications look up every core call at the start, whether or not they use it.
    let is_core = !name.ends_with(|letter: char| letter.is_ascii_uppercase());
    // SAFETY: `found` is the caller's. A function that takes no arguments can be passed any.
    unsafe {
        let stand_in =
            std::mem::transmute::<*const (), sys::pfn::VoidFunction>(unsupported as *const ());
        *found = function.or(is_core.then_some(stand_in));
        if (*found).is_some() { Code::SUCCESS } else { Code::ERROR_FUNCTION_UNSUPPORTED }
    }
}

/// What the loader calls first.
#[unsafe(export_name = "xrNegotiateLoaderRuntimeInterface")]
pub extern "system" fn negotiate(
    _: &sys::NegotiateLoaderInfo,
    request: &mut sys::NegotiateRuntimeRequest,
) -> Code {
    request.runtime_interface_version = 1;
    request.runtime_api_version = sys::Version::new(1, 0, 0);
    request.get_instance_proc_addr = Some(find);
    Code::SUCCESS
}
