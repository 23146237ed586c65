//! Where words go on Windows, where the game is a windowed program and so opens no console.
#![allow(unsafe_code)]

use std::{fs::File, os::windows::io::IntoRawHandle, path::PathBuf, sync::OnceLock};
use windows_sys::Win32::{
    System::Console::{
        ATTACH_PARENT_PROCESS, AttachConsole, GetStdHandle, STD_ERROR_HANDLE, STD_OUTPUT_HANDLE,
        SetStdHandle,
    },
    UI::WindowsAndMessaging::{MB_ICONERROR, MB_SETFOREGROUND, MessageBoxW},
};

/// Set if nobody is reading the output, as after a double click. It has the log's file.
static UNREAD: OnceLock<Option<PathBuf>> = OnceLock::new();

/// Prints to the terminal that started the game, or with none, to a log beside the settings.
pub(crate) fn attach() {
    // SAFETY: neither call takes a pointer. Output that is redirected already stays so.
    let is_read = unsafe {
        AttachConsole(ATTACH_PARENT_PROCESS) != 0 || !GetStdHandle(STD_ERROR_HANDLE).is_null()
    };
    if !is_read {
        UNREAD.get_or_init(open_log);
    }
}

fn open_log() -> Option<PathBuf> {
    let folder = crate::store::folder()?;
    let path = folder.join("fulcrum.log");
    std::fs::create_dir_all(&folder).ok()?;
    // A player starts the game again before thinking of the log.
    let _ = std::fs::rename(&path, folder.join("fulcrum.previous.log"));
    let file = File::create(&path).ok()?.into_raw_handle();
    for stream in [STD_OUTPUT_HANDLE, STD_ERROR_HANDLE] {
        // SAFETY: the file is never closed.
        unsafe { SetStdHandle(stream, file) };
    }
    Some(path)
}

/// Shows a fatal error in a dialog, unless there is a terminal to read it in.
pub(crate) fn alert(cause: &str) {
    let Some(log) = UNREAD.get() else { return };
    let log = log.as_ref().map_or(String::new(), |log| format!("\n\nThe log is {}", log.display()));
    let [text, title] =
        [format!("Fulcrum has stopped: {cause}{log}"), "Fulcrum has stopped".into()]
            .map(|words| Vec::from_iter(words.encode_utf16().chain([0])));
    // SAFETY: both strings end in a zero, and outlive the call.
    unsafe {
        MessageBoxW(
            std::ptr::null_mut(),
            text.as_ptr(),
            title.as_ptr(),
            MB_ICONERROR | MB_SETFOREGROUND,
        )
    };
}
