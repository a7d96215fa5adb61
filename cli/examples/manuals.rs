//! Writes shell completions and man pages for every command into a folder.

use std::error::Error;
use std::fs;
use std::path::PathBuf;

use clap::ValueEnum;
use clap_complete::Shell;

fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(std::env::args_os().nth(1).ok_or("give a folder")?);
    for mut command in waysmith::commands::all() {
        let (name, pages) = (command.get_name().to_owned(), folder.join("man/man1"));
        fs::create_dir_all(&pages)?;
        clap_mangen::generate_to(command.clone(), pages)?;
        for shell in Shell::value_variants() {
            let scripts = folder.join("completions").join(shell.to_string());
            fs::create_dir_all(&scripts)?;
            clap_complete::generate_to(*shell, &mut command, &name, scripts)?;
        }
    }
    Ok(())
}
