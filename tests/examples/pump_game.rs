//! The whole `fulcrum` command, with one mechanic more.

fn main() -> std::process::ExitCode {
    fulcrum::main_with(|executor, _| executor.add_plugin(hand_pump::HandPumpPlugin))
}
