//! The result as a page that prints well. It has no script, and loads nothing.

use super::{Report, clock, files::Attempt};
use html_escape::encode_quoted_attribute as escaped;

fn table<const N: usize>(
    heading: &str,
    columns: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> String {
    let row = |cells: [String; N]| {
        format!(
            "<tr>{}</tr>\n",
            cells.map(|it| format!("<td dir=\"auto\">{}</td>", escaped(&it))).concat()
        )
    };
    let rows: String = rows.map(row).collect();
    if rows.is_empty() {
        return format!("<h2>{heading}</h2>\n<p>None.</p>\n");
    }
    let columns = columns.map(|it| format!("<th>{it}</th>")).concat();
    format!(
        "<h2>{heading}</h2>\n<table class=\"list\">\n<thead><tr>{columns}</tr></thead>\n{rows}</table>\n"
    )
}

pub(super) fn write(report: &Report, attempt: &Attempt) -> String {
    let steps = report.steps.iter().map(|it| {
        let [at, taken] = it.done.map(|times| times.map(clock)).unwrap_or_default();
        [it.text.clone(), it.verdict().into(), taken, at]
    });
    let mistakes = report.mistakes.iter().map(|it| {
        [
            it.message.clone(),
            clock(it.time),
            format!("{}{}", it.penalty, if it.is_grave { ", grave" } else { "" }),
        ]
    });
    let torques = report.torques.iter().map(|it| {
        [
            it.name.clone(),
            it.torque.to_string(),
            format!("{} to {}", it.range[0], it.range[1]),
            it.verdict().into(),
        ]
    });
    let mut tables = table("Steps", ["Step", "Outcome", "Took", "Done at"], steps)
        + &table("Mistakes", ["Mistake", "At", "Penalty"], mistakes);
    if !report.torques.is_empty() {
        tables += &table("Torques", ["Bolt", "N·m", "Range", "Outcome"], torques);
    }
    let began = humantime::format_rfc3339_seconds(attempt.began)
        .to_string()
        .replace('T', " ")
        .replace('Z', " UTC");
    format!(
        r#"<!DOCTYPE html>
<html lang="{language}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width">
<title>{title}: {trainee}</title>
<style>
{style}</style>
</head>
<body>
<h1 dir="auto">{title}</h1>
<p class="verdict{passed}">{verdict}. {summary}</p>
<table>
<tr><th>Trainee</th><td dir="auto">{trainee}</td></tr>
<tr><th>Began</th><td>{began}</td></tr>
<tr><th>Mode</th><td>{mode}</td></tr>
<tr><th>Hints</th><td>{hints}</td></tr>
<tr><th>Attempt</th><td>{id}</td></tr>
</table>
{tables}<p class="signed">Assessor: ______________________________ Date: ______________</p>
</body>
</html>
"#,
        language = escaped(&report.language),
        title = escaped(&report.title),
        trainee = escaped(&attempt.trainee),
        style = include_str!("page.css"),
        passed = if report.is_passed() { " passed" } else { "" },
        verdict = report.verdict(),
        summary = report.summary(),
        mode = report.mode.as_ref(),
        hints = report.hints,
        id = attempt.id,
    )
}
