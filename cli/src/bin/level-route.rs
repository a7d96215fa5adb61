//! The `level-route` command.

fn main() -> std::process::ExitCode {
    waysmith::commands::level_route::main()
}
