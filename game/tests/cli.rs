//! The command line, as a user meets it.

use std::{path::Path, process::Command};

const LEVER: &str = "seconds = 0.1\nwatch = ['it.value', 'it.pivot']\n[[spawn]]\nname = 'it'\nprefab = 'lever'\nset = { \"lever.start\" = 10 }\n";

/// The exit status, standard output and standard error.
fn fulcrum(folder: &Path, arguments: &[&str]) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_fulcrum"));
    let output = command
        .args(arguments)
        .current_dir(folder)
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY")
        .output()
        .unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

fn playtest(text: &str, flags: &[&str]) -> (i32, String, String) {
    let folder = tempfile::Builder::new().prefix("мои levels ").tempdir().unwrap();
    std::fs::write(folder.path().join("test.toml"), text).unwrap();
    std::fs::write(folder.path().join("junk.rgs"), "FTAX:2;__ROOT__[0:]{1:").unwrap();
    let result = fulcrum(folder.path(), &[&["playtest", "test.toml"], flags].concat());
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 2, "it wrote a file");
    result
}

#[test]
fn a_trace_has_standard_output_to_itself() {
    let (status, out, _) = playtest(&format!("rate = 100\nevery = 0.04\n{LEVER}"), &["--trace"]);
    let line =
        |time| format!("{{\"t\": {time}, \"it.value\": 10.0, \"it.pivot\": [0.0,0.07,0.0]}}\n");
    assert_eq!((status, out), (0, ["0.01", "0.04", "0.08", "0.1"].map(line).concat()));
}

#[test]
fn a_file_from_notepad_gives_the_same_result() {
    assert_eq!(
        playtest(&format!("\u{feff}{}", LEVER.replace('\n', " # note\r\n")), &["--trace"]),
        playtest(LEVER, &["--trace"])
    );
}

#[test]
fn a_failed_expectation_exits_1_with_the_probe_the_time_and_both_values() {
    let expect = |near| {
        format!("{LEVER}[[expect]]\nat = 0.1\nprobe = 'it.value'\nnear = {near}\nwithin = 0.5")
    };
    assert_eq!(playtest(&expect(10.4), &[]).0, 0);
    let (status, out, _) = playtest(&expect(12.0), &[]);
    assert!(
        status == 1
            && out.contains(
                "line 7: it.value at 0.100 s: wanted within 0.5 of 12.0, but it was 10.0"
            ),
        "{out}"
    );
}

#[test]
fn a_range_that_a_pilot_cuts_short_does_not_hold() {
    let expect = "[[expect]]\nfrom = 0\nuntil = 0.1\nprobe = 'it.value'\nis = 10";
    let (status, _, errors) = playtest(&format!("{LEVER}{expect}"), &["--steer"]);
    assert!(status == 1 && errors.contains("the run ended before 0.100 s"), "{errors}");
}

#[test]
fn a_check_never_takes_a_built_in_level_for_a_file_that_is_not_there() {
    let folder = tempfile::tempdir().unwrap();
    let names = ["yard", "yard.old", "yard.rgs", "data/levels/yard.rgs"];
    assert_eq!(names.map(|name| fulcrum(folder.path(), &["check", name]).0), [0, 2, 2, 2]);
}

#[test]
fn a_bad_file_exits_2_with_its_line_and_the_remedy() {
    for (from, to, line, remedy) in [
        ("'lever'", "'levr'", 5, "The nearest is 'lever'"),
        ("lever.start", "lever.strat", 6, "The nearest is 'start'"),
        ("lever.start", "screw.start", 6, "no screw script"),
        ("= 10", "= 'ten'", 6, "lever.start"),
        ("= 10", "= nan", 6, "not a number between"),
        ("it.value", "it.valeu", 2, "The nearest is 'value'"),
        ("it.value", "ti.value", 2, "The nearest is 'it'"),
        ("it.value", "it.value.x", 2, "not a vector"),
        ("name = 'it'", "name = 'it'\nposition = [1, 2, 3, 4]", 5, "needs 3 numbers"),
        ("name = 'it'", "name = 'it'\nparent = 'it'", 5, "own ancestor"),
        ("name =", "nmae =", 4, "The nearest is 'name'"),
        ("0.1", "1e5", 1, "at most 86400"),
        ("0.1", "0.1\nresume.checkpoint = 'it'", 2, "no checkpoint 'it'"),
        ("0.1", "0.1\nresume = { done = ['it'] }", 2, "no objective 'it'"),
        ("0.1", "0.1\nlevel = 'junk.rgs'", 2, "is not a Fyrox scene"),
        ("0.1", "0.1\nlevel = '../../nowhere.rgs'", 2, "there is no file"),
        ("0.1", "0.1\nlevel = 'yard'", 2, "data/levels/yard.rgs"),
        ("0.1", "0.1\nchange = [{ at = 0, node = 'it' }]", 2, "changes nothing"),
        ("0.1", "0.1\nchange = [{ at = 0, node = 'it', input = 'lock' }]", 2, "no signal"),
        ("0.1", "0.1\nchange = [{ at = 0, node = 'it', signal = 1, input = 'lok' }]", 2, "lock"),
        ("0.1", "0.1\nchange = [{ at = 0, node = 'it/Handle', signal = 1 }]", 2, "no script"),
        ("0.1", "'0.1'", 1, "expected a number"),
        ("name = 'it'", "name = 'it'\nscale = 2", 5, "expected a list"),
        ("0.1", "0.1\ninput = [{ at = 0, keys = { shift = true } }]", 2, "_shift'"),
        ("0.1", "0.1\ninput = [{ at = 0, pad = { a = true } }]", 2, "by its place"),
        ("0.1", "0.1\ninput = [{ at = 0, pad = { soth = true } }]", 2, "The nearest is 'south'"),
        (
            "0.1",
            "0.1\nexpect = [{ at = 5, probe = 'it.held', is = true }]",
            2,
            "between 0 and seconds",
        ),
    ] {
        let (status, out, errors) = playtest(&LEVER.replace(from, to), &[]);
        assert!(
            status == 2
                && out.is_empty()
                && errors.starts_with(&format!("test.toml, line {line}: "))
                && errors.contains(remedy),
            "{to}: {errors}"
        );
    }
}

#[test]
fn a_misspelt_command_gets_the_nearest() {
    for (arguments, meant) in
        [(&["playtets", "a.toml"][..], "'playtest'"), (&["docter"], "'doctor'")]
    {
        let (status, _, errors) = fulcrum(&std::env::temp_dir(), arguments);
        assert!(status == 2 && errors.lines().count() == 1 && errors.contains(meant), "{errors}");
    }
}

#[test]
fn a_missing_level_or_display_is_one_line() {
    for (arguments, cause) in
        [(&["nowhere"][..], "one of: pump_room, workshop, yard"), (&[], "no window can be opened")]
    {
        let (status, _, errors) = fulcrum(&std::env::temp_dir(), arguments);
        assert!(status == 1 && errors.lines().count() == 1 && errors.contains(cause), "{errors}");
    }
}

#[test]
fn a_level_that_is_missing_cut_short_or_foreign_gets_one_line_and_no_window() {
    let folder = tempfile::tempdir().unwrap();
    let level =
        std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/../data/levels/yard.rgs")).unwrap();
    for (name, bytes) in [
        ("cut.rgs", &level[..level.len() / 2]),
        ("empty.rgs", b""),
        ("picture.rgs", b"\x89PNG\r\n\x1a\n\0\0"),
    ] {
        std::fs::write(folder.path().join(name), bytes).unwrap();
    }
    for name in ["cut.rgs", "empty.rgs", "picture.rgs", "nowhere.rgs"] {
        let (status, out, errors) = fulcrum(folder.path(), &[name]);
        assert!(
            status == 1 && out.is_empty() && errors.lines().count() == 1 && errors.contains(name),
            "{errors}"
        );
    }
}

#[test]
fn a_folder_runs_with_progress_and_a_summary_and_exits_with_its_worst() {
    let folder = tempfile::tempdir().unwrap();
    let failing = format!("{LEVER}[[expect]]\nat = 0.1\nprobe = 'it.value'\nis = 3");
    for (name, text) in
        [("a.toml", LEVER), ("b.toml", &failing), ("c.toml", "secnds = 1"), ("notes.txt", "")]
    {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let (status, out, errors) = fulcrum(folder.path(), &["playtest", "."]);
    assert!(
        status == 2
            && out.contains("[3/3]")
            && out.contains("1 passed, 1 failed and 1 could not be run"),
        "{out}"
    );
    assert!(
        errors.contains("c.toml, line 1: 'secnds' is not known here. The nearest is 'seconds'"),
        "{errors}"
    );
}

#[test]
fn what_a_web_page_or_a_word_processor_puts_into_toml_is_named() {
    let folder = tempfile::tempdir().unwrap();
    for (line, is_pasted) in [
        ("rate =\u{a0}60", true),
        ("level = “yard”", true),
        ("rate = 60 60", false),
        ("rate = 60 60 # it’s fast", false),
    ] {
        std::fs::write(folder.path().join("test.toml"), format!("seconds = 1 # ‘short’\n{line}"))
            .unwrap();
        let (status, _, errors) = fulcrum(folder.path(), &["playtest", "test.toml"]);
        assert!(status == 2 && errors.contains("line 2"), "{errors}");
        assert_eq!(errors.contains("a no-break space or a curly quote"), is_pasted, "{errors}");
    }
}

#[test]
fn a_bad_recording_is_refused_with_its_line() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("test.toml"), "replay = 'run.jsonl'").unwrap();
    let (header, step) =
        (r#"{"recording":1,"level":"data/levels/workshop.rgs"}"#, r#"{"seconds":0.01,"frame":{}}"#);
    for (lines, status, words) in [
        (vec![header, step, step, "{\"sec"], 0, ""),
        (vec![header, step, "{\"sec\0\0"], 0, ""),
        (vec![&format!("\u{feff}{header}"), "", step, "", ""], 0, ""),
        (vec![header, step, "{\"sec", step], 2, "line 3 is damaged"),
        (vec![header, step, &step.replace("frame", "farme")], 2, "line 3 is damaged"),
        (vec![header, r#"{"seconds":1e9,"frame":{}}"#], 2, "line 2 must last"),
        (vec![header], 2, "no steps"),
        (vec!["seconds = 1"], 2, "not a recording"),
    ] {
        std::fs::write(folder.path().join("run.jsonl"), lines.join("\r\n")).unwrap();
        let result = fulcrum(folder.path(), &["playtest", "test.toml"]);
        assert!(result.0 == status && result.2.contains(words), "{result:?}");
    }
}

#[test]
fn unpacking_gives_prefabs_that_pass_the_check_and_replaces_nothing() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(fulcrum(folder.path(), &["unpack", "data"]).0, 0);
    assert_eq!(fulcrum(folder.path(), &["check", "data/prefabs/hoist.rgs"]).0, 0);
    let lever = folder.path().join("data/prefabs/lever.rgs");
    std::fs::write(&lever, "mine").unwrap();
    assert!(fulcrum(folder.path(), &["unpack", "data"]).1.starts_with("0 files"));
    assert_eq!(std::fs::read(lever).unwrap(), b"mine");
}
