//! The `linkage` command.

fn main() -> std::process::ExitCode {
    runner::cli::main(linkage::LAB)
}
