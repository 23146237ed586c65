"""The ways of installing Fulcrum, for `make dist-test`. They build the engine again, and test the last commit."""

import os
import re
import shutil
import subprocess
import tomllib

import pytest
from desktop import PROJECT, TARGET, traced


def run(*command, folder=PROJECT):
    environment = {**os.environ, "CARGO_TARGET_DIR": str(TARGET)}
    return subprocess.run(command, cwd=folder, env=environment, check=True, stdout=subprocess.PIPE, text=True).stdout


def from_git(folder):
    run("cargo", "install", "--locked", "--git", PROJECT.as_uri(), "--root", folder, "fulcrum")
    return folder / "bin/fulcrum"


def from_archive(folder):
    run("tar", "-xzf", TARGET / "dist/fulcrum.tar.gz", "-C", folder)
    return folder / "fulcrum/fulcrum"


@pytest.mark.parametrize("install", [from_git, from_archive])
def test_an_installed_game_plays_and_playtests_from_a_read_only_place(launch, tmp_path, install):
    home = tmp_path / "installed"
    home.mkdir()
    game = install(home)
    shutil.copy(PROJECT / "tests/playtests/yard_by_pad.toml", home)
    # Root ignores permissions, so the files are compared as well.
    run("chmod", "-R", "a-w", home)
    before = sorted(home.rglob("*"))
    assert "9 of 9" in run(game, "playtest", "yard_by_pad.toml", folder=home)
    played = launch(game, "yard", *traced("Player.grounded"), folder=home)
    played.until("Player.grounded", bool)
    assert sorted(home.rglob("*")) == before
    run("chmod", "-R", "u+w", home)


@pytest.mark.painted
def test_a_fresh_project_adds_the_player_and_a_lever_as_the_readme_says(display, launch, tmp_path):
    run("cargo", "install", "fyrox-template", "--version", "1.0.1", "--root", TARGET / "template")
    run(TARGET / "template/bin/fyrox-template", "init", "--name", "fresh", "--style", "3d", folder=tmp_path)
    project = tmp_path / "fresh"
    section = (PROJECT / "README.md").read_text().split("## In your own game")[1]
    dependencies, lines = (re.search(rf"```{kind}\n(.*?)```", section, re.S)[1] for kind in ("toml", "rust"))
    manifest, main = project / "executor/Cargo.toml", project / "executor/src/main.rs"
    dependencies = dependencies.replace("../../fulcrum", str(PROJECT))
    manifest.write_text(manifest.read_text().replace("[dependencies]\n", "[dependencies]\n" + dependencies, 1))
    main.write_text(main.read_text().replace("executor.run()", lines + "executor.run()"))
    run(from_archive(tmp_path), "unpack", "data", folder=project)
    shutil.copy(PROJECT / "tests/fixtures/lever.rgs", project / "data/scene.rgs")
    # With the same versions and profile, much of what is built can be used again. The name must differ from our own.
    shutil.copy(PROJECT / "Cargo.lock", project)
    workspace, ours = ((folder / "Cargo.toml").read_text() for folder in (project, PROJECT))
    (project / "Cargo.toml").write_text(workspace.split("[profile")[0] + ours[ours.index("[profile.release]") :])
    manifest.write_text(manifest.read_text().replace('name = "executor"', 'name = "fresh-executor"'))
    run("cargo", "build", "--release", "--package", "fresh-executor", folder=project)

    game = launch(TARGET / "release/fresh-executor", folder=project)
    window = display.window("fresh|Fyrox")
    display.xdotool("windowactivate", "--sync", window)

    def flag_is_up():
        picture = display.screenshot("fresh-project", window)
        return sum(green > 200 and green > red + 40 for red, green, _ in picture.getdata()) > 200

    def pull():
        display.xdotool("mousemove", "--window", window, 100, 100, "click", 1, "sleep", 1)
        display.xdotool("mousedown", 1, "sleep", 1, "mousemove_relative", 0, 400, "sleep", 1, "mouseup", 1)
        return flag_is_up()

    game.wait(lambda: any("linked successfully" in line for line in game.log), "the first frame")
    assert not flag_is_up()
    game.wait(pull, "the flag")


def test_every_plugin_compiles_from_its_package(tmp_path):
    """Cargo's own check takes each by itself, and so builds the engine again for each set of features."""
    names = [f"fulcrum-{folder.name}" for folder in (PROJECT / "plugins").iterdir()]
    run("cargo", "package", "--locked", "--no-verify", *(f"--package={name}" for name in names))
    version = tomllib.loads((PROJECT / "Cargo.toml").read_text())["workspace"]["package"]["version"]
    for name in names:
        # With the time of unpacking, or cargo would take a file for one that it has checked before.
        run("tar", "-xzmf", TARGET / f"package/{name}-{version}.crate", "-C", tmp_path)
    patches = "".join(f'{name}.path = "{name}-{version}"\n' for name in names)
    workspace = '[workspace]\nresolver = "3"\nmembers = ["fulcrum-*"]\n[patch.crates-io]\n'
    (tmp_path / "Cargo.toml").write_text(workspace + patches)
    shutil.copy(PROJECT / "Cargo.lock", tmp_path)
    run("cargo", "check", "--release", "--workspace", folder=tmp_path)
