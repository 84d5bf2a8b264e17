//! One version of one file, and the shader code in it.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use clsl_blocks::{Block, Items, Piece, RustFile};

use crate::lines::{Encoding, Lines, Position};
use crate::tree::{Node, NodeKind, Tree};

/// The folder that the sources of the standard library are named as being in.
const BUNDLED: &str = "<clsl>";

/// A file's text, as it is on the disk or in the editor. A file whose name ends in `.rs` is Rust,
/// and any other is shader code.
#[derive(Debug)]
pub struct Document {
    path: PathBuf,
    text: String,
    lines: OnceLock<Lines>,
    invocations: OnceLock<Vec<Invocation>>,
    items: OnceLock<Items>,
    table: OnceLock<toml::Table>,
}

/// A range of bytes in a document.
#[derive(Clone, Debug)]
pub struct Location {
    /// The version of the file that the range is of.
    pub document: Arc<Document>,
    /// The bytes.
    pub range: Range<usize>,
}

impl Location {
    /// What locations are compared and sorted by.
    pub(crate) fn key(&self) -> (PathBuf, usize, usize) {
        (self.document.path.clone(), self.range.start, self.range.end)
    }
}

impl PartialEq for Location {
    fn eq(&self, other: &Self) -> bool {
        self.range == other.range && self.document.path == other.document.path
    }
}

/// A change to a document.
#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    /// The text to remove.
    pub location: Location,
    /// The text to put in its place.
    pub text: String,
}

/// The code that is compiled together: a file of shader code, or a `clsl!` block.
#[derive(Debug)]
pub(crate) struct Invocation {
    pub block: Option<Block>,
    /// The block's tokens, and then each of its raw strings.
    pub regions: Vec<Region>,
    /// The path in each `include` and `import` form.
    pub paths: Vec<(Inclusion, String)>,
    /// Whether `macro_rules!` fills parts of it in, so that its text is not what is compiled.
    pub is_template: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Inclusion {
    Include,
    Import,
}

/// One text for the reader.
#[derive(Debug)]
pub(crate) struct Region {
    pub bytes: Range<usize>,
    /// With the quotes, if it is a raw string.
    pub outer: Range<usize>,
    /// Its text starts where the region's first line does, and has each byte at its own offset.
    /// Spaces stand for what is not shader code.
    pub tree: Tree,
    /// Those of Rust and of Lisp, in order.
    pub comments: Vec<Range<usize>>,
}

impl Document {
    /// The file at `path`, with `text` in it.
    pub fn new(path: impl Into<PathBuf>, text: String) -> Arc<Self> {
        let (lines, invocations, items, table) = Default::default();
        Arc::new(Self { path: path.into(), text, lines, invocations, items, table })
    }

    /// The file's canonical path.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The text, with the byte order mark and the line endings that the file has.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether it is a Rust file.
    pub fn is_rust(&self) -> bool {
        self.path.extension().is_some_and(|extension| extension == "rs")
    }

    /// Whether it is a part of the standard library, which has no file.
    pub fn is_bundled(&self) -> bool {
        self.path.starts_with(BUNDLED)
    }

    /// Whether there is shader code at `offset`.
    pub fn has_code_at(&self, offset: usize) -> bool {
        self.region_at(offset).is_some()
    }

    /// The line and the column of `offset`.
    pub fn position(&self, offset: usize, encoding: Encoding) -> Position {
        self.lines().position(&self.text, offset, encoding)
    }

    /// The offset of `position`, or of the end of the line or the text if it is past that.
    pub fn offset(&self, position: Position, encoding: Encoding) -> usize {
        self.lines().offset(&self.text, position, encoding)
    }

    /// The next version, which has `text` in place of `range`.
    pub fn edited(&self, range: Range<usize>, text: &str) -> Arc<Self> {
        Self::new(&self.path, [&self.text[..range.start], text, &self.text[range.end..]].concat())
    }

    pub(crate) fn at(self: &Arc<Self>, range: Range<usize>) -> Location {
        Location { document: self.clone(), range }
    }

    pub(crate) fn lines(&self) -> &Lines {
        self.lines.get_or_init(|| Lines::of(&self.text))
    }

    /// The text as TOML, as far as it can be read.
    pub(crate) fn table(&self) -> &toml::Table {
        self.table.get_or_init(|| self.text.parse().unwrap_or_default())
    }

    /// The text as Rust's items.
    pub(crate) fn items(&self) -> &Items {
        self.items.get_or_init(|| {
            let blocks = self.invocations().iter().filter_map(|it| it.block.as_ref());
            RustFile::new(&self.text).items(&Vec::from_iter(blocks.map(|it| it.body.clone())))
        })
    }

    pub(crate) fn invocations(&self) -> &[Invocation] {
        self.invocations.get_or_init(|| {
            if !self.is_rust() {
                return vec![Invocation::new(None, vec![self.region(0..self.text.len())], false)];
            }
            if !self.text.contains("clsl") {
                return Vec::new();
            }
            let file = RustFile::new(&self.text);
            let (mut blocks, mut end) = (file.blocks(is_our_macro(&file)), 0);
            // What looks like a call within shader code is none.
            blocks.retain(|it| it.body.start >= end && (end = it.body.end, true).1);
            blocks.into_iter().map(|block| self.invocation(&file, block)).collect()
        })
    }

    /// The innermost region at `offset`, with the position of its invocation.
    pub(crate) fn region_at(&self, offset: usize) -> Option<(usize, &Region)> {
        self.invocations().iter().enumerate().find_map(|(position, invocation)| {
            let mut regions = invocation.regions.iter();
            Some((position, regions.rfind(|it| (it.bytes.start..=it.bytes.end).contains(&offset))?))
        })
    }

    /// The region whose text is that of `bytes`.
    fn region(&self, bytes: Range<usize>) -> Region {
        self.region_of(bytes.clone(), &self.text[bytes], Vec::new())
    }

    fn region_of(
        &self,
        bytes: Range<usize>,
        text: &str,
        mut comments: Vec<Range<usize>>,
    ) -> Region {
        let origin = self.text[..bytes.start].rfind('\n').map_or(0, |at| at + 1);
        let mut text = " ".repeat(bytes.start - origin) + text;
        if text.contains('\r') {
            // The reader takes CR LF as it comes, but CR alone must become LF, as in a build.
            let lines = Vec::from_iter(text.split("\r\n").map(|it| it.replace('\r', "\n")));
            text = lines.join("\r\n");
        }
        let tree = Tree::new(text, origin);
        comments.extend(tree.comments.iter().cloned());
        comments.sort_by_key(|it| it.start);
        Region { outer: bytes.clone(), bytes, tree, comments }
    }

    fn invocation(&self, file: &RustFile, block: Block) -> Invocation {
        let blank = |bytes: Range<usize>| {
            self.text[bytes].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' })
        };
        let bytes = file.bytes(block.code.start - 1).end..file.bytes(block.code.end).start;
        let (mut code, mut strings, mut end) = (String::new(), Vec::new(), bytes.start);
        for (index, piece) in file.pieces(&block) {
            let token = file.bytes(index);
            code.extend(blank(std::mem::replace(&mut end, token.end)..token.start));
            match piece {
                Piece::Plain => code += file.at(index),
                Piece::Text(inside) => {
                    code.extend(blank(token.clone()));
                    strings.push(Region { outer: token, ..self.region(inside) });
                }
                Piece::String(inside) => code += &string_of(&self.text[inside], token.len()),
            }
        }
        code.extend(blank(end..bytes.end));
        let tokens = self.region_of(bytes.clone(), &code, file.comments(bytes));
        let has_dollar = |node: Node| node.kind() == NodeKind::Symbol && node.text().contains('$');
        let is_template = tokens.tree.nodes().any(has_dollar);
        Invocation::new(Some(block), [tokens].into_iter().chain(strings).collect(), is_template)
    }
}

/// Tells whether a name is that of `clsl!` in `file`.
pub(crate) fn is_our_macro(file: &RustFile) -> impl Fn(&str) -> bool + use<> {
    let mut uses = file.items(&[]).uses;
    uses.retain(|(_, it)| it.path.len() > 1 && it.path.last().is_some_and(|last| last == "clsl"));
    move |name| name == "clsl" || uses.iter().any(|(_, it)| it.name() == name)
}

/// Lisp's string of `inside`, in exactly `length` bytes. Where there is no room for the escapes,
/// other marks stand in, which can only change documentation or a message.
fn string_of(inside: &str, length: usize) -> String {
    let mut escaped = inside.replace('\\', "\\\\").replace('"', "\\\"");
    if escaped.len() + 2 > length {
        escaped = inside.replace('\\', "/").replace('"', "'");
    }
    let padding = " ".repeat(length - escaped.len() - 2);
    format!("\"{escaped}\"{padding}")
}

impl Invocation {
    fn new(block: Option<Block>, regions: Vec<Region>, is_template: bool) -> Self {
        let forms = regions.iter().flat_map(|region| region.tree.root().children());
        // `#+clsl` may stand before one.
        let forms = forms.filter_map(|it| if it.is_list() { Some(it) } else { it.child(1) });
        let paths = forms.filter_map(|form| path_in(form.child(1)?)).collect();
        Self { block, regions, paths, is_template }
    }
}

/// The path that `node` is, if it is the string of an `include` or an `import`.
pub(crate) fn path_in(node: Node) -> Option<(Inclusion, String)> {
    let path = node.text().strip_prefix('"')?.strip_suffix('"')?.replace("\\\\", "\\");
    match &*node.parent()?.operator()? {
        "include" => Some((Inclusion::Include, path)),
        "import" => Some((Inclusion::Import, path)),
        _ => None,
    }
}
