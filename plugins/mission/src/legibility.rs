//! What `fulcrum check` says of a designer's words.

use fulcrum_input::Devices;
use fulcrum_lettering::{Block, Style, coverage};
use fulcrum_protocol::Review;
use std::collections::BTreeSet;

/// Lines of the panel that shows an objective or a message, and its width in heights of a letter.
const MOST_LINES: f32 = 6.0;
const PANEL_WIDTH: f32 = 440.0 / 24.0;

fn listed(letters: &BTreeSet<char>) -> String {
    let named =
        letters.iter().take(5).map(|&letter| format!("'{letter}' (U+{:04X})", u32::from(letter)));
    named.collect::<Vec<_>>().join(", ") + if letters.len() > 5 { " and more" } else { "" }
}

/// Looks for letters that no font has, and for words in braces that name no control.
pub(crate) fn advise_on_letters(review: &mut Review, texts: &[&str]) {
    let text = Devices::default().describe(&texts.join("\n"));
    if let Some((word, _)) = text.split_once('{').and_then(|(_, rest)| rest.split_once('}')) {
        review.warnings.push(format!("{{{word}}} is not a control, and is shown as it is. Use walk, push, or an action such as grab."));
    }
    let letters = coverage(&text);
    if !letters.missing.is_empty() {
        review.errors.push(format!(
            "no font has {}. Put one that does in data/fonts.",
            listed(&letters.missing)
        ));
    } else if !letters.borrowed.is_empty() {
        review.warnings.push(format!(
            "only this computer's fonts have {}, so another may not show it. Put a font in data/fonts.",
            listed(&letters.borrowed)
        ));
    }
}

/// The same, for words that are shown before the player's eyes.
pub(crate) fn advise_on_message(review: &mut Review, texts: &[&str]) {
    advise_on_letters(review, texts);
    let height = |text: &str| {
        Block::wrapped(&[(text, Style::new(20.0, [0; 3]))], 20.0 * PANEL_WIDTH, None).height()
    };
    // Fewer letters than these fit, however wide they are.
    let is_short = |text: &str| text.chars().count() < 90 && !text.contains('\n');
    let is_long = |text: &str| text.len() > 2000 || height(text) > (MOST_LINES + 0.5) * height("x");
    if texts.iter().any(|text| !is_short(text) && is_long(text)) {
        review.warnings.push(format!(
            "its text takes over {MOST_LINES} lines, which is too long to read in passing. Shorten it, or put it on a sign."
        ));
    }
}
