//! What a module carries for a debugger: its sources, the line of each instruction, and messages
//! for `NonSemantic.DebugPrintf`, which the validation layer prints.

use std::fmt::Write;

use spirv::{Op, SourceLanguage};

use super::instruction::Code;
use super::translator::Translator;
use super::words::{Id, whole_string};
use base::source::{Source, Span};
use ir::{Instruction, Notation, Piece, Scalar, Type};

/// The most bytes of text in one instruction.
const LONGEST_TEXT: usize = 250_000;

/// The one instruction of `NonSemantic.DebugPrintf`.
const DEBUG_PRINTF: u32 = 1;

impl Translator<'_> {
    fn string(&mut self, text: &str) -> Id {
        self.limit(text.len(), LONGEST_TEXT, "bytes of one message");
        let id = self.id();
        self.debug.section.add(Op::String, &[id], &whole_string(text));
        id
    }

    /// Writes `source`, after as many lines as stand before it in its file.
    fn declare_source(&mut self, source: &Source) -> Id {
        let file = self.string(&source.name);
        let text = "\n".repeat(source.first_line.saturating_sub(1) as usize)
            + &source.text.replace('\0', " ");
        let (mut rest, mut head) =
            (&*text, (Op::Source, vec![SourceLanguage::Unknown as u32, 0, file]));
        while !rest.is_empty() {
            let end = (0..=LONGEST_TEXT.min(rest.len())).rfind(|&end| rest.is_char_boundary(end));
            let (part, after) = rest.split_at(end.unwrap_or(rest.len()));
            self.debug.section.add(head.0, &head.1, &whole_string(part));
            (rest, head) = (after, (Op::SourceContinued, Vec::new()));
        }
        file
    }

    /// The file, line and column of `span`, if the module carries its sources.
    fn line(&mut self, span: Span) -> Option<[u32; 3]> {
        let source = self.module.debug_sources.as_ref()?.get(span.source)?;
        if !self.debug.files.contains_key(&span.source) {
            let starts = source.text.match_indices('\n').map(|(at, _)| at as u32 + 1);
            let file = (self.declare_source(source), [0].into_iter().chain(starts).collect());
            self.debug.files.insert(span.source, file);
        }
        let (file, starts) = &self.debug.files[&span.source];
        let line = starts.partition_point(|&start| start <= span.start) - 1;
        let before = source.text.get(starts[line] as usize..span.start as usize)?;
        Some([*file, source.first_line + line as u32, before.chars().count() as u32 + 1])
    }
}

impl Code<'_, '_> {
    /// Says that what follows comes from `span`.
    pub(super) fn mark_line(&mut self, span: Span) {
        if let Some(line) = self.translator.line(span) {
            self.emit(Op::Line, &line);
        }
    }

    pub(super) fn message(&mut self, instruction: &Instruction, control: &str, ids: &[Id]) -> Id {
        let sources = self.translator.module.debug_sources.as_ref();
        let place = sources.and_then(|sources| sources.position(instruction.span));
        let place = place.filter(|_| instruction.op == ir::Op::Fail);
        let mut text = place.map_or(String::new(), |place| format!("{place}: ").replace('%', "%%"));
        let (mut operands, mut arguments) = (instruction.operands.iter().zip(ids), Vec::new());
        for piece in Piece::parse(control).unwrap_or_default() {
            let (notation, count) = match piece {
                Piece::Value(notation) => (notation, 1),
                Piece::Pair(notation) => (notation, 2),
                Piece::FreshLine if text.is_empty() || text.ends_with('\n') => continue,
                Piece::FreshLine => {
                    text.push('\n');
                    continue;
                }
                Piece::Text(plain) => {
                    text += &plain.replace('%', "%%").replace('\0', " ");
                    continue;
                }
            };
            for (index, (&operand, &id)) in operands.by_ref().take(count).enumerate() {
                let scalar = self.type_of(operand).scalar().unwrap_or(Scalar::Uint);
                _ = write!(text, "{}{}", ["", "+"][index], conversion(notation, scalar));
                arguments.push(self.printable(id, scalar));
            }
        }
        let set = self.translator.debug.printf.unwrap_or_else(|| self.translator.id());
        self.translator.debug.printf = Some(set);
        let head = vec![set, DEBUG_PRINTF, self.translator.string(&text)];
        self.compute(Op::ExtInst, Type::Void, &[head, arguments].concat())
    }

    /// The layer takes no floats but those of 32 bits.
    fn printable(&mut self, id: Id, scalar: Scalar) -> Id {
        match scalar {
            Scalar::Bool => {
                let operands = [id, self.translator.uint(1), self.translator.uint(0)];
                self.compute(Op::Select, Type::UINT, &operands)
            }
            Scalar::Half | Scalar::Double => self.compute(Op::FConvert, Type::FLOAT, &[id]),
            _ => id,
        }
    }
}

/// What C's `printf` has nearest to `notation`.
fn conversion(notation: Notation, scalar: Scalar) -> String {
    let long = if scalar.is_integer() && scalar.width() == 64 { "l" } else { "" };
    match notation {
        Notation::Hexadecimal if long.is_empty() => "%X".into(),
        Notation::Hexadecimal => "%lx".into(),
        Notation::Binary => format!("#x{}", conversion(Notation::Hexadecimal, scalar)),
        Notation::Fixed(digits) => format!("%.{}f", digits.unwrap_or(6)),
        Notation::Plain if scalar.is_float() => "%.9g".into(),
        Notation::Plain => format!("%{long}{}", if scalar.is_signed() { 'd' } else { 'u' }),
    }
}
