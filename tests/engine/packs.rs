//! Courses: a finish that leads on, and `fulcrum pack`.

use crate::{languages::write_level, playtest::fulcrum};
use fulcrum_mission::Finish;
use std::{fs, path::Path, process::Command};

fn pack(folder: &Path, arguments: &[&str]) -> (Option<i32>, String) {
    let output = fulcrum().current_dir(folder).arg("pack").args(arguments).output().unwrap();
    (output.status.code(), String::from_utf8_lossy(&output.stderr).into())
}

fn leading_to(folder: &Path, name: &str, next: &str) {
    write_level(&folder.join(format!("data/levels/{name}.rgs")), "finish", |it: &mut Finish| {
        *it.next_level = next.into()
    });
}

#[test]
fn a_pack_has_the_game_and_the_authors_assets_and_nothing_else_of_theirs() {
    let folder = tempfile::tempdir().unwrap();
    let (author, moved) = (folder.path().join("author"), folder.path().join("другой ПК"));
    leading_to(&author, "one", "two");
    leading_to(&author, "two", "pump_room");
    for private in ["data/wages.xlsx", "data/.git/config"] {
        fs::create_dir_all(author.join(private).parent().unwrap()).unwrap();
        fs::write(author.join(private), "").unwrap();
    }
    let title = "Pumps \"1\"\n[b]";
    assert_eq!(
        pack(&author, &["data/out", "data/levels/one.rgs", "workshop", "--title", title]),
        (Some(0), String::new())
    );
    fs::rename(author.join("data/out"), &moved).unwrap();
    fs::remove_dir_all(author).unwrap();
    let entries = fyrox::walkdir::WalkDir::new(&moved).sort_by_file_name().into_iter().flatten();
    let files: Vec<_> = entries
        .filter(|it| it.file_type().is_file())
        .map(|it| it.file_name().display().to_string())
        .collect();
    assert_eq!(files, ["LICENSE.txt", "course.toml", "one.rgs", "two.rgs", "fulcrum"]);
    let course = fs::read_to_string(moved.join("data/course.toml")).unwrap();
    assert!(course.contains(r#"levels = ["levels/one.rgs", "workshop"]"#), "{course}");
    let output = Command::new(moved.join("fulcrum"))
        .env_clear()
        .arg("check")
        .arg(moved.join("data/levels/one.rgs"))
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
}

#[test]
fn nothing_is_packed_over_other_files_or_with_a_finish_that_leads_nowhere() {
    let folder = tempfile::tempdir().unwrap();
    leading_to(folder.path(), "one", "two.rgs");
    leading_to(folder.path(), "two", "three");
    let (status, said) = pack(folder.path(), &["out", "data/levels/one.rgs"]);
    assert!(
        status == Some(1)
            && said.contains("there is no level 'three'")
            && !folder.path().join("out").exists(),
        "{said}"
    );
    let (status, said) = pack(folder.path(), &["data", "workshop"]);
    assert!(status == Some(2) && said.contains("is not an empty folder"), "{said}");
    let (status, said) = pack(folder.path(), &["out", "workshop", "--game", "missing.exe"]);
    assert!(
        status == Some(2)
            && said.contains("missing.exe")
            && fs::read_dir(folder.path()).unwrap().count() == 1,
        "{said}"
    );
}
