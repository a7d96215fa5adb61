//! The `bot-playtest` command.

fn main() -> std::process::ExitCode {
    waysmith::commands::bot_playtest::main()
}
