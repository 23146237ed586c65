"""A checkout on Windows, and data whose line endings something else has changed."""

import shutil
import subprocess

from desktop import BINARIES, PROJECT


def run(*command, folder):
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True)


def test_git_for_windows_checks_out_the_same_bytes(tmp_path):
    names = [".gitattributes", "Makefile", "data/levels/workshop.rgs", "tests/fixtures/format_1/progress.toml"]
    for name in names:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(PROJECT / name, tmp_path / name)
    for words in ("init", "add .", "checkout-index --all --prefix=out/"):
        run("git", "-c", "core.autocrlf=true", *words.split(), folder=tmp_path)
    assert all((tmp_path / "out" / name).read_bytes() == (PROJECT / name).read_bytes() for name in names)


def test_data_with_windows_line_endings_plays_and_is_not_taken_for_an_edit(tmp_path):
    for folder in ("data", "tests/fixtures"):
        shutil.copytree(PROJECT / folder, tmp_path / folder)
    (tmp_path / "editor/forge").mkdir(parents=True)
    shutil.copy(PROJECT / "editor/forge/written.json", tmp_path / "editor/forge")
    route = shutil.copy(PROJECT / "tests/playtests/yard_by_pad.toml", tmp_path)
    for file in tmp_path.rglob("*"):
        if file.suffix in (".rgs", ".meta", ".shader", ".options", ".material", ".json", ".toml"):
            text = file.read_bytes()
            file.write_bytes(text if b"\0" in text else text.replace(b"\n", b"\r\n"))
    assert "9 of 9" in run(BINARIES / "fulcrum", "playtest", route, folder=tmp_path).stdout
    assert "no problems" in run(BINARIES / "fulcrum", "check", "data/levels/workshop.rgs", folder=tmp_path).stdout
    assert "has been edited" not in run(BINARIES / "fulcrum-forge", folder=tmp_path).stderr
