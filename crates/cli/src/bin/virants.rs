//! The `virants` program.

fn main() -> std::process::ExitCode {
    virants_cli::virants(std::env::args_os().collect(), virants_process::PYTHON.into()).into()
}
