//! The `pddl-gen` command.

fn main() -> std::process::ExitCode {
    waysmith::commands::pddl_gen::main()
}
