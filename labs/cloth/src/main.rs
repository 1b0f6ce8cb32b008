//! The `cloth` command.

fn main() -> std::process::ExitCode {
    runner::cli::main(cloth::LAB)
}
