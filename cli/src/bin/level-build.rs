//! The `level-build` command.

fn main() -> std::process::ExitCode {
    waysmith::commands::level_build::main()
}
