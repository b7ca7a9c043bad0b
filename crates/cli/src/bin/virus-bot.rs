//! The engine as a program that speaks the protocol.

fn main() -> std::process::ExitCode {
    virants_cli::virus_bot(std::env::args_os().collect(), std::time::Duration::ZERO).into()
}
