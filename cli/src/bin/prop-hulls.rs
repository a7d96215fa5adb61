//! The `prop-hulls` command.

fn main() -> std::process::ExitCode {
    waysmith::commands::prop_hulls::main()
}
