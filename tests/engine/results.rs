//! A job's result, as a page, as CSV and as xAPI statements.

mod xapi;

use crate::{playtest::fulcrum, pump_room::playtest};
use serde_json::Value;
use std::{
    collections::HashMap,
    fs,
    io::{BufRead, BufReader, Write},
    path::Path,
    process::Stdio,
};

const HOSTILE: &str = "=HYPERLINK(\"x\"),\"<script>a&b</script>\n@泵 Насос";

fn report(file: &Path, folder: &Path, more: &[&str]) {
    let output = fulcrum()
        .arg("playtest")
        .arg(file)
        .arg("--report")
        .arg(folder)
        .args(more)
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
}

fn rows(folder: &Path) -> Vec<HashMap<String, String>> {
    csv::Reader::from_path(folder.join("result.csv"))
        .unwrap()
        .deserialize()
        .map(Result::unwrap)
        .collect()
}

fn statements(folder: &Path) -> Vec<Value> {
    let statements: Vec<Value> =
        serde_json::from_slice(&fs::read(folder.join("result.xapi.json")).unwrap()).unwrap();
    xapi::assert_valid(&statements);
    statements
}

fn verbs(statements: &[Value]) -> Vec<&str> {
    statements
        .iter()
        .map(|it| it["verb"]["id"].as_str().unwrap().rsplit('/').next().unwrap())
        .collect()
}

/// Two steps, at 1 s and 3 s, and a mistake between. Every text is `words`.
fn small_job(folder: &Path, seconds: f32, words: &str) -> std::path::PathBuf {
    let (file, words) = (folder.join("small job.toml"), Value::from(words));
    let text = format!(
        r#"seconds = {seconds}
        trainee = {words}
        every = 0.5
        spawn = [
          {{ name = "job", scripts = ["job"], set = {{ job.title = {words} }} }},
          {{ name = "-a/ b", prefab = "objective", parent = "job", set = {{ objective.text = {words} }} }},
          {{ name = "b", prefab = "objective", parent = "job", set = {{ objective.targets = "end" }} }},
          {{ name = "m", prefab = "mistake", set = {{ mistake.message = {words}, mistake.penalty = 12.5 }} }},
          {{ name = "end", prefab = "finish" }},
        ]
        change = [{{ at = 1, node = "-a/ b", signal = 1 }}, {{ at = 2, node = "m", signal = 1 }}, {{ at = 3, node = "b", signal = 1 }}]"#
    );
    fs::write(&file, text).unwrap();
    file
}

#[test]
fn each_file_has_the_steps_the_mistakes_the_torques_and_the_score_and_the_recording_replays_to_them()
 {
    let folder = tempfile::tempdir().unwrap();
    let [first, second] = ["first", "second"].map(|name| folder.path().join(name));
    report(&playtest("wrong_ways/forcing_past_the_click.toml"), &first, &["--trainee", "T 7"]);
    let (table, statements) = (rows(&first), statements(&first));
    let column = |kind: &str, name: &str| {
        Vec::from_iter(table.iter().filter(|it| it["kind"] == kind).map(|it| it[name].as_str()))
    };
    assert_eq!(
        [column("result", "score"), column("result", "outcome"), column("result", "trainee")],
        [["85"], ["Passed"], ["T 7"]]
    );
    assert_eq!(
        (column("mistake", "name"), column("step", "outcome")),
        (vec!["Overtightened"], vec!["Done"; 21])
    );
    assert_eq!(
        column("torque", "outcome"),
        ["Within", "Within", "Within", "Within", "Within", "Over"]
    );
    let total = |kind| {
        column(kind, "took_seconds").iter().map(|it| it.parse::<f32>().unwrap()).sum::<f32>()
    };
    assert!((total("step") - total("result")).abs() < 0.2);
    let (verbs, verdict) = (verbs(&statements), &statements[statements.len() - 2]["result"]);
    assert_eq!(
        (verbs[0], &verbs[verbs.len() - 3..]),
        ("initialized", &["completed", "passed", "terminated"][..])
    );
    assert_eq!(
        (verdict["score"]["scaled"].as_f64(), verdict["success"].as_bool()),
        (Some(0.85), Some(true))
    );
    let page = fs::read_to_string(first.join("result.html")).unwrap();
    assert!(
        ["Passed. Score 85 of 100", "T 7", "Stop at the click", "108 to 132"]
            .iter()
            .all(|it| page.contains(it)),
        "{page}"
    );

    fs::write(first.join("replay.toml"), "replay = 'recording.jsonl'\ntrainee = 'T 7'").unwrap();
    report(&first.join("replay.toml"), &second, &[]);
    let timeless = |mut rows: Vec<HashMap<String, String>>| {
        rows.iter_mut().for_each(|row| drop(row.remove("began")));
        rows
    };
    assert_eq!(timeless(rows(&second)), timeless(table));
}

#[test]
fn names_and_texts_stay_text_in_each_file() {
    let folder = tempfile::tempdir().unwrap();
    report(&small_job(folder.path(), 4.0, HOSTILE), folder.path(), &[]);
    let table = rows(folder.path());
    assert!(
        table
            .iter()
            .flat_map(HashMap::values)
            .all(|cell| !cell.trim_start().starts_with(['=', '+', '-', '@']))
    );
    assert_eq!([&table[1]["text"], &table[1]["trainee"]], [&format!("'{HOSTILE}"); 2]);
    assert_eq!(
        [&table[0]["score"], &table[1]["at_seconds"], &table[2]["took_seconds"]]
            .map(|it| it.parse::<f32>().unwrap().round()),
        [88.0, 1.0, 2.0]
    );
    assert_eq!(statements(folder.path())[1]["actor"]["account"]["name"], HOSTILE);
    let page = fs::read_to_string(folder.path().join("result.html")).unwrap();
    assert!(
        !page.contains("<script")
            && page.matches("&lt;script&gt;a&amp;b&lt;/script&gt;\n@泵 Насос").count() == 6,
        "{page}"
    );
}

#[test]
fn an_abandoned_run_leaves_its_result_so_far_and_the_next_moves_that_aside() {
    let folder = tempfile::tempdir().unwrap();
    report(&small_job(folder.path(), 2.5, "First"), folder.path(), &[]);
    report(&small_job(folder.path(), 4.0, "Second"), folder.path(), &[]);
    let earlier = folder.path().join("earlier_1");
    assert_eq!(verbs(&statements(&earlier)), ["initialized", "passed", "interacted", "terminated"]);
    let first = &rows(&earlier)[0];
    assert_eq!(
        [&first["outcome"], &first["score"], &rows(folder.path())[0]["outcome"]],
        ["Not finished", "37.5", "Passed"]
    );
}

#[test]
fn a_run_that_is_killed_leaves_its_result_so_far() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = fulcrum();
    command.args(["playtest", "--steer", "--report"]).arg(folder.path()).arg(small_job(
        folder.path(),
        60.0,
        "Killed",
    ));
    let mut game = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut lines, mut answers) =
        (BufReader::new(game.stdout.take().unwrap()).lines(), game.stdin.take().unwrap());
    for _ in 0..5 {
        lines.next().unwrap().unwrap();
        writeln!(answers).unwrap();
    }
    let has_mistake = || {
        fs::read_to_string(folder.path().join("result.xapi.json"))
            .is_ok_and(|it| it.contains("interacted"))
    };
    let is_written = (0..3000).any(|_| {
        has_mistake() || (std::thread::sleep(std::time::Duration::from_millis(10)), false).1
    });
    game.kill().and_then(|()| game.wait()).unwrap();
    assert!(is_written);
    assert_eq!(
        verbs(&statements(folder.path())),
        ["initialized", "passed", "interacted", "progressed"]
    );
    assert_eq!(rows(folder.path()).len(), 4);
}

#[test]
fn a_grave_mistake_fails_and_several_playtests_get_a_folder_each() {
    let folder = tempfile::tempdir().unwrap();
    let other = small_job(folder.path(), 4.0, "Other");
    report(
        &playtest("wrong_ways/opening_under_pressure.toml"),
        folder.path(),
        &[other.to_str().unwrap()],
    );
    let statements = statements(&folder.path().join("opening_under_pressure"));
    let verbs = verbs(&statements);
    assert!(verbs.ends_with(&["failed", "terminated"]) && !verbs.contains(&"completed"));
    assert_eq!(rows(&folder.path().join("small job"))[0]["trainee"], "Other");
}

#[test]
fn a_folder_that_cannot_be_written_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let file = small_job(folder.path(), 1.0, "x");
    let output = fulcrum().arg("playtest").arg(&file).arg("--report").arg(&file).output().unwrap();
    assert!(
        output.status.code() == Some(2)
            && String::from_utf8_lossy(&output.stderr)
                .contains("the result cannot be written into")
    );
}
