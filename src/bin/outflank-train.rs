//! Makes the engines' weights, books and opening lists.

fn main() -> std::process::ExitCode {
    outflank::train::main()
}
