//! The `pack-export` command.

fn main() -> std::process::ExitCode {
    waysmith::commands::pack_export::main()
}
