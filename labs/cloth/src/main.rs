//! The `cloth` command.

fn main() -> std::process::ExitCode {
    #[cfg(feature = "gui")]
    return viewer::main(cloth::LAB, cloth::tools());
    #[cfg(not(feature = "gui"))]
    runner::cli::main(cloth::LAB)
}
