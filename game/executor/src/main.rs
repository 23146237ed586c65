//! The game, under the name that the Fyrox editor's Play and Export look for.

fn main() -> std::process::ExitCode {
    fulcrum::main()
}
