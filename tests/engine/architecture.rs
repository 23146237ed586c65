//! Which crate may depend on which.

use serde_json::Value;
use std::process::Command;

const MECHANICS: [&str; 6] = ["deformer", "flyer", "lever", "path-follower", "screw", "walker"];

/// What a crate may use of ours. None means anything.
fn allowed(name: &str) -> Option<&'static [&'static str]> {
    Some(match name {
        "bodies" | "turning" | "lettering" | "values" | "scripted-runtime" => &[],
        "fingers" => &["values"],
        "models" => &["bodies"],
        "mechanism" => &["bodies", "values"],
        "hands" => &["bodies", "values", "mechanism", "fingers"],
        "protocol" => &["values", "mechanism", "hands"],
        "hand-pump" => &["protocol"],
        "assets" => &["models", "lettering"],
        "input" => &["protocol", "fingers"],
        "check" => &["protocol", "bodies", "models", "rendering"],
        "editor-tools" => &["protocol", "bodies", "models", "check"],
        "playtest" => &["protocol", "bodies", "models", "assets", "input", "mission", "fingers"],
        "locks" => &["protocol", "bodies", "turning"],
        "wiring" | "climbing" | "cable" | "rendering" => &["protocol", "bodies"],
        "carrying" => &["protocol", "bodies", "fingers"],
        "player" => &["protocol", "bodies", "input", "carrying", "fingers"],
        "mission" => &["protocol", "bodies", "input", "lettering"],
        "xr" => &["protocol", "bodies", "input", "fingers"],
        _ if MECHANICS.contains(&name) => &["protocol", "bodies", "turning"],
        "fulcrum" | "executor" | "editor" | "forge" | "tests" => {
            return None;
        }
        _ => panic!("say here what the new crate {name} may depend on"),
    })
}

#[test]
fn mechanics_know_only_the_ground_and_each_device_library_has_one_home() {
    let output = Command::new(env!("CARGO"))
        .args(["metadata", "--no-deps", "--format-version=1"])
        .output()
        .unwrap();
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
    let name_of =
        |entry: &Value| entry["name"].as_str().unwrap().trim_start_matches("fulcrum-").to_owned();
    let packages = metadata["packages"].as_array().unwrap();
    assert!(
        MECHANICS
            .iter()
            .all(|mechanic| packages.iter().any(|package| name_of(package) == *mechanic))
    );
    for package in packages {
        let name = name_of(package);
        for dependency in package["dependencies"].as_array().unwrap() {
            let used = name_of(dependency);
            let is_fine = match used.as_str() {
                _ if dependency["path"].is_string() => {
                    allowed(&name).is_none_or(|allowed| allowed.contains(&&*used))
                }
                "gilrs" => name == "input",
                "openxr" => name == "xr" || name == "scripted-runtime",
                "fyroxed_base" => name.starts_with("editor") || name == "tests",
                _ if used.starts_with("fyrox") => dependency["req"] == "=1.0.1",
                _ => true,
            };
            assert!(is_fine, "{name} must not depend on {used}");
        }
    }
}

#[test]
fn every_crate_of_the_engine_is_pinned() {
    let read = |file| {
        std::fs::read_to_string(format!("{}/../{file}", env!("CARGO_MANIFEST_DIR"))).unwrap()
    };
    let manifests =
        ["Cargo.toml", "plugins/bodies/Cargo.toml", "editor/tools/Cargo.toml"].map(read).concat();
    let lock = read("Cargo.lock");
    let names = lock.lines().filter_map(|line| line.strip_prefix("name = \"")?.strip_suffix('"'));
    let engine: Vec<_> = names.filter(|name| name.starts_with("fyrox")).collect();
    assert!(engine.len() > 10);
    for name in engine {
        let pins =
            |line: &str| line.starts_with(&format!("{name} = ")) && line.contains("\"=1.0.1\"");
        assert!(manifests.lines().any(pins), "{name} is not pinned");
    }
}
