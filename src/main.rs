fn main() -> std::process::ExitCode {
    swfa::cli::main()
}
