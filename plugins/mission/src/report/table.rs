//! The result as CSV. Every row names its attempt, so that many files can be joined.

use super::{Report, files::Attempt};
use std::io;

const COLUMNS: [&str; 15] = [
    "kind",
    "name",
    "text",
    "outcome",
    "at_seconds",
    "took_seconds",
    "score",
    "penalty",
    "torque_nm",
    "min_nm",
    "max_nm",
    "trainee",
    "job",
    "mode",
    "began",
];

/// A spreadsheet would take a cell that begins with one of these, or its full-width twin, for a formula.
fn as_text(text: &str) -> String {
    let begins_formula = text.starts_with(['\t', '\r', '\n'])
        || text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if begins_formula { format!("'{text}") } else { text.into() }
}

pub(super) fn write(report: &Report, attempt: &Attempt) -> io::Result<Vec<u8>> {
    // Excel reads a file with no byte order mark in the PC's own code page.
    let mut file = csv::WriterBuilder::new()
        .quote_style(csv::QuoteStyle::NonNumeric)
        .terminator(csv::Terminator::CRLF)
        .from_writer(Vec::from("\u{feff}"));
    file.write_record(COLUMNS)?;
    let began = humantime::format_rfc3339_seconds(attempt.began).to_string();
    let common = [&attempt.trainee, &report.title, report.mode.as_ref(), &began].map(as_text);
    let mut row = |words: [&str; 4], numbers: &[(usize, f64)]| {
        let mut figures: [String; 7] = Default::default();
        numbers.iter().for_each(|&(column, number)| {
            figures[column] = ((number * 100.0).round() / 100.0).to_string()
        });
        file.write_record(words.map(as_text).iter().chain(&figures).chain(&common))
    };
    let [at, took, score, penalty, torque, least, most] = std::array::from_fn(|column| column);
    row(
        ["result", &attempt.level, &report.title, report.verdict()],
        &[(took, report.seconds), (score, report.score().into())],
    )?;
    for step in &report.steps {
        let times = step.done.map_or(Vec::new(), |[time, taken]| vec![(at, time), (took, taken)]);
        row(["step", &step.name, &step.text, step.verdict()], &times)?;
    }
    for it in &report.mistakes {
        let outcome = if it.is_grave { "Grave" } else { "Made" };
        row(
            ["mistake", &it.name, &it.message, outcome],
            &[(at, it.time), (penalty, it.penalty.into())],
        )?;
    }
    for it in &report.torques {
        let numbers = [(torque, it.torque), (least, it.range[0]), (most, it.range[1])];
        row(
            ["torque", &it.name, "", it.verdict()],
            &numbers.map(|(column, number)| (column, number.into())),
        )?;
    }
    file.into_inner().map_err(|cause| cause.into_error())
}
