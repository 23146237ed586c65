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
        ("name =", "nmae =", 4, "expected one of `name`"),
        ("0.1", "1e5", 1, "at most 86400"),
        ("0.1", "0.1\nlevel = 'junk.rgs'", 2, "is not a Fyrox scene"),
        ("0.1", "0.1\nlevel = '../../nowhere.rgs'", 2, "there is no file"),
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
fn a_missing_level_or_display_is_one_line() {
    for (arguments, cause) in
        [(&["nowhere"][..], "one of: workshop"), (&[], "no window can be opened")]
    {
        let (status, _, errors) = fulcrum(&std::env::temp_dir(), arguments);
        assert!(status == 1 && errors.lines().count() == 1 && errors.contains(cause), "{errors}");
    }
}
