//! The `clsl` command. It exits with 0 on success, 1 for an error in the shader code or a file, and
//! 2 for invalid arguments.

mod commands;
mod disk;
mod files;
mod line_editing;
mod output;
mod pictures;
mod reflection;
mod report;
mod server;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::commands::{
    check, compile, completions, disassemble, doc, eval, expand, fmt, ir, lsp, render, repl,
};
use crate::report::{Failed, Format, Report};

/// A shading language with Common Lisp's meaning, compiled to SPIR-V and WGSL.
#[derive(Parser)]
#[command(name = "clsl", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// How errors and warnings are printed
    #[arg(long, global = true, value_enum, default_value_t, value_name = "FORMAT")]
    message_format: Format,
}

/// Each has a file in `commands`, with its arguments and their `run`.
#[derive(Subcommand)]
enum Command {
    Check(check::Check),
    Compile(compile::Compile),
    Eval(eval::Eval),
    Repl(repl::Repl),
    Render(render::Render),
    Expand(expand::Expand),
    Doc(doc::Doc),
    Ir(ir::Ir),
    Disassemble(disassemble::Disassemble),
    Fmt(fmt::Fmt),
    Lsp(lsp::Lsp),
    Completions(completions::Completions),
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let report = Report::new(arguments.message_format);
    let outcome = match arguments.command {
        Command::Check(command) => command.run(&report),
        Command::Compile(command) => command.run(&report),
        Command::Eval(command) => command.run(&report),
        Command::Repl(command) => command.run(&report),
        Command::Render(command) => command.run(&report),
        Command::Expand(command) => command.run(&report),
        Command::Doc(command) => command.run(&report),
        Command::Ir(command) => command.run(&report),
        Command::Disassemble(command) => command.run(&report),
        Command::Fmt(command) => command.run(&report),
        Command::Lsp(command) => command.run(),
        Command::Completions(command) => command.run(Arguments::command(), &report),
    };
    outcome.map_or_else(|Failed| ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
