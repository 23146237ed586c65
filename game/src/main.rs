//! The `fulcrum` command.

fn main() -> std::process::ExitCode {
    fulcrum::main()
}
