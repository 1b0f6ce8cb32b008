//! The `springs` command.

fn main() -> std::process::ExitCode {
    runner::cli::main(springs::LAB)
}
