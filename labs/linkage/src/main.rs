//! The `linkage` command.

fn main() -> std::process::ExitCode {
    #[cfg(feature = "gui")]
    return viewer::main(linkage::LAB, linkage::tools());
    #[cfg(not(feature = "gui"))]
    runner::cli::main(linkage::LAB)
}
