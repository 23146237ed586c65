//! The `fulcrum` command.
#![cfg_attr(not(test), windows_subsystem = "windows")]

#[cfg(windows)]
mod fast_gpu;

fn main() -> std::process::ExitCode {
    fulcrum::main()
}
