//! The engine's log, for a program whose standard output is its result.

use fyrox::core::log::{Log, LogMessage};
use std::sync::mpsc::{Receiver, channel};

/// Takes the engine's log off standard output, and drops its chatter. Call the result to print the
/// warnings and errors that have come since.
pub fn log_to_stderr() -> impl Fn() {
    let (sender, messages): (_, Receiver<LogMessage>) = channel();
    Log::enable_writing_to_stdout(false);
    Log::set_log_info(false);
    Log::add_listener(sender);
    move || {
        messages.try_iter().for_each(|message| eprintln!("warning: {}", message.content.trim_end()))
    }
}
