//! The game, under the name that the Fyrox editor's Play and Export look for.
#![cfg_attr(not(test), windows_subsystem = "windows")]

#[cfg(windows)]
#[path = "../../src/fast_gpu.rs"]
mod fast_gpu;

fn main() -> std::process::ExitCode {
    fulcrum::main()
}
