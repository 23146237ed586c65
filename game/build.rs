//! The data is built into the binary, so a change to it must rebuild that.

fn main() {
    // Not `data` itself: the editor rewrites its registry there at every start.
    for folder in
        ["levels", "menus", "models", "prefabs", "shaders", "sounds", "templates", "textures"]
    {
        println!("cargo::rerun-if-changed=../data/{folder}");
    }
}
