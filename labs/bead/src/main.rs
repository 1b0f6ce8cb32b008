//! The `bead` command.

fn main() -> std::process::ExitCode {
    runner::cli::main(bead::LAB)
}
