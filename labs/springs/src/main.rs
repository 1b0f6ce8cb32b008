//! The `springs` command.

fn main() -> std::process::ExitCode {
    #[cfg(feature = "gui")]
    return viewer::main(springs::LAB, springs::tools());
    #[cfg(not(feature = "gui"))]
    runner::cli::main(springs::LAB)
}
