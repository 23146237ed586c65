//! Signs and objectives in other scripts. The machine needs fonts for them, which `make test` installs.

use crate::{playtest::*, stage};
use fulcrum_lettering::{Block, Style, coverage};
use fulcrum_mission::{Objective, Sign};
use fulcrum_protocol::prelude::*;
use fyrox::scene::Scene;
use std::path::Path;

const TEXTS: [&str; 5] = [
    "Закройте задвижку и проверьте давление",
    "Κλείστε τη βαλβίδα και ελέγξτε την πίεση",
    "Zavřete šoupátko, vérifiez l’étanchéité, đóng van",
    "关闭阀门并检查压力表的读数是否已经降到零",
    "バルブを閉じて、圧力がゼロになったことを確認します",
];
const CHINESE_FONT: &str = "/usr/share/fonts/truetype/wqy/wqy-microhei.ttc";

/// Writes a level with a player, and one prefab whose script `set` changes.
pub fn write_level<T: ScriptTrait>(file: &Path, prefab: &str, set: impl FnOnce(&mut T)) {
    let (mut engine, mut scene) = (stage::engine(), Scene::new());
    fulcrum::add_plugins(&mut engine, &Default::default());
    stage::spawn(&engine, &mut scene, "player", [0.0; 3]);
    let [node, zone] =
        [prefab, "zone"].map(|prefab| stage::spawn(&engine, &mut scene, prefab, [0.0, 1.0, 0.0]));
    set(scene.graph[node].try_get_script_mut().unwrap());
    if prefab != "sign" {
        let wire = fulcrum_protocol::Wire { target: node, input: String::new() };
        scene.graph[zone].try_get_script_mut::<fulcrum_wiring::Zone>().unwrap().targets.push(wire);
    }
    std::fs::create_dir_all(file.parent().unwrap()).unwrap();
    stage::save(&mut scene, file);
}

fn check(file: &Path) -> String {
    let output = fulcrum().arg("check").arg(file).output().unwrap();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

#[test]
fn each_script_is_drawn_and_wrapped_within_its_width() {
    for text in TEXTS {
        assert!(coverage(text).missing.is_empty(), "{text}");
        let block = Block::wrapped(&[(text, Style::new(20.0, [255; 3]))], 160.0, None);
        let mut picture = image::RgbaImage::new(320, 200);
        block.draw(&mut picture, 0.0);
        let inked: Vec<_> =
            picture.enumerate_pixels().filter(|it| it.2[3] > 0).map(|it| it.0).collect();
        assert!(
            block.height() > 40.0 && inked.len() > 800 && inked.iter().all(|&x| x <= 162),
            "{text}"
        );
    }
}

#[test]
fn the_check_names_a_letter_that_no_font_has_and_an_authors_font_is_used() {
    let folder = tempfile::tempdir().unwrap();
    let (level, fonts) =
        (folder.path().join("data/levels/a.rgs"), folder.path().join("data/fonts"));
    write_level(&level, "sign", |sign: &mut Sign| *sign.text = "Valve \u{10FFF0}".into());
    assert!(
        check(&level).contains("error: Sign 'Sign': no font has '\u{10FFF0}' (U+10FFF0)"),
        "{}",
        check(&level)
    );
    write_level(&level, "objective", |it: &mut Objective| *it.text = "阀".into());
    assert!(check(&level).contains("only this computer's fonts have '阀'"), "{}", check(&level));
    std::fs::create_dir(&fonts).unwrap();
    std::fs::copy(CHINESE_FONT, fonts.join("Mine.TTC")).unwrap();
    std::fs::write(fonts.join("broken.ttf"), "not a font").unwrap();
    let said = check(&level);
    assert!(
        said.lines().count() == 1 && said.contains("broken.ttf is left out: it is not a TrueType"),
        "{said}"
    );
}

#[test]
fn the_check_names_text_that_is_too_long_to_read() {
    let folder = tempfile::tempdir().unwrap();
    let level = folder.path().join("a.rgs");
    for (size, words, is_long) in
        [([1.2, 0.8], 40, false), ([0.1, 0.07], 40, true), ([1.2, 0.8], 500, true)]
    {
        write_level(&level, "sign", |sign: &mut Sign| {
            (*sign.text, *sign.size) = ("valve ".repeat(words), size.into())
        });
        assert_eq!(check(&level).contains("too long to read"), is_long, "{size:?} {words}");
    }
    for (words, is_long) in [(25, false), (60, true)] {
        write_level(&level, "objective", |it: &mut Objective| *it.text = "valve ".repeat(words));
        assert_eq!(check(&level).contains("too long to read"), is_long, "{words}");
    }
}

#[test]
fn a_playtest_sets_a_signs_size() {
    let sized = |size| {
        Playtest::new().spawn("it", format!("prefab = 'sign', set = {{ sign.size = {size} }}"))
    };
    sized("[0.5, 0.25]").run(0.1, &[]);
    sized("[0.5, 0]").run_with_warnings(0.1, &[]).assert_one_warning(&["a side of its size"]);
}
