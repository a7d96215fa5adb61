//! The `waypoint-gen` command.

fn main() -> std::process::ExitCode {
    waysmith::commands::waypoint_gen::main()
}
