//! `clsl lsp`.

use crate::report::Failed;

/// Run the language server, on standard input and output
#[derive(clap::Args)]
pub struct Lsp {
    /// Has no effect; some editors always pass it
    #[arg(long, hide = true)]
    stdio: bool,
}

impl Lsp {
    pub fn run(self) -> Result<(), Failed> {
        if crate::server::serve() { Ok(()) } else { Err(Failed) }
    }
}
