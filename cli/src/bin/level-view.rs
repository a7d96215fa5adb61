//! The `level-view` command.

fn main() -> std::process::ExitCode {
    waysmith::commands::level_view::main()
}
