//! The `puzzle-gen` command.

fn main() -> std::process::ExitCode {
    waysmith::commands::puzzle_gen::main()
}
