//! The engine's log, for a program whose standard output is its result.

use fyrox::core::log::{Log, LogMessage};
use std::{cell::RefCell, collections::BTreeMap, sync::mpsc::channel};

/// The engine says the first of every node of a model that it has said cannot be loaded, and the
/// second when an instance gains a node that its prefab has gained.
const CHATTER: [&str; 2] = ["parent asset failed to load!", "is missing. Restoring integrity"];
/// What the engine puts before why an asset cannot be loaded, and then wraps that in, twice.
const PREAMBLE: &str = "Scene resource loading error: ";
const WRAPPING: [&str; 2] = ["LoadError(Some(", "))"];

fn unwrapped(text: &str) -> &str {
    let inner = text.trim_start_matches(PREAMBLE).strip_prefix(WRAPPING[0]);
    inner.and_then(|inner| inner.strip_suffix(WRAPPING[1])).map_or(text, unwrapped)
}

/// For each warning, how often it has come, and how many of those have been owned up to.
#[derive(Default)]
struct Tally(BTreeMap<String, [usize; 2]>);

impl Tally {
    fn print_new(&mut self, messages: impl Iterator<Item = LogMessage>) {
        let mut new = Vec::new();
        for message in
            messages.filter(|message| !CHATTER.iter().any(|it| message.content.contains(it)))
        {
            let text = unwrapped(message.content.trim_end()).to_owned();
            let [count, _] = self.0.entry(text.clone()).or_default();
            *count += 1;
            new.extend((*count == 1).then_some(text));
        }
        for text in new {
            let [count, told] = self.0.entry(text.clone()).or_default();
            *told = *count;
            print(&text, *count);
        }
    }
}

impl Drop for Tally {
    fn drop(&mut self) {
        let repeated = self.0.iter().filter(|(_, [count, told])| count > told);
        repeated.for_each(|(text, [count, _])| print(text, *count));
    }
}

fn print(text: &str, count: usize) {
    match count {
        1 => eprintln!("warning: {text}"),
        _ => eprintln!("warning: {text} ({count} times)"),
    }
}

/// Takes the engine's log off standard output, and drops its chatter. Call the result to print the
/// warnings and errors that have come since. One that is repeated is printed once, with a count. If
/// it comes again after that, its final count is printed when the result is dropped.
pub fn log_to_stderr() -> impl Fn() {
    let ((sender, messages), tally) = (channel(), RefCell::new(Tally::default()));
    Log::enable_writing_to_stdout(false);
    Log::set_log_info(false);
    Log::add_listener(sender);
    move || tally.borrow_mut().print_new(messages.try_iter())
}
