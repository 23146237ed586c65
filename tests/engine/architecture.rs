//! Which crate may depend on which.

use serde_json::Value;
use std::process::Command;

const MECHANICS: [&str; 6] = ["deformer", "flyer", "lever", "path-follower", "screw", "walker"];

/// What a crate may use of ours. None means anything.
fn allowed(name: &str) -> Option<&'static [&'static str]> {
    Some(match name {
        "bodies" | "turning" => &[],
        "protocol" | "models" => &["bodies"],
        "assets" => &["models"],
        "input" => &["protocol"],
        "check" => &["protocol", "models"],
        "wiring" => &["protocol", "bodies"],
        "xr" => &["protocol", "input"],
        "player" | "mission" => &["protocol", "bodies", "input"],
        _ if MECHANICS.contains(&name) => &["protocol", "bodies", "turning"],
        "playtest" | "fulcrum" | "executor" | "editor" | "editor-tools" | "forge" | "tests" => {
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
                "openxr" => name == "xr",
                "fyroxed_base" => name.starts_with("editor") || name == "tests",
                "fyrox" => dependency["req"] == "=1.0.1",
                _ => true,
            };
            assert!(is_fine, "{name} must not depend on {used}");
        }
    }
}
