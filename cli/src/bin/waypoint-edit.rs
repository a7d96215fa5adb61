//! The `waypoint-edit` command.

fn main() -> std::process::ExitCode {
    waysmith::commands::waypoint_edit::main()
}
