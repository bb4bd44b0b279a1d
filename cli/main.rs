//! The `leapcount` command.

fn main() -> std::process::ExitCode {
    leapcount::main()
}
