//! The `level-check` command.

fn main() -> std::process::ExitCode {
    waysmith::commands::level_check::main()
}
