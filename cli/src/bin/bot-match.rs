//! The `bot-match` command.

fn main() -> std::process::ExitCode {
    waysmith::commands::bot_match::main()
}
