//! The `bead` command.

fn main() -> std::process::ExitCode {
    #[cfg(feature = "gui")]
    return viewer::main(bead::LAB, bead::tools());
    #[cfg(not(feature = "gui"))]
    runner::cli::main(bead::LAB)
}
