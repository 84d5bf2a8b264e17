//! Finds an invocation again in its edited Rust file, and gives the texts that the macro would.

use std::collections::BTreeSet;

use clsl_blocks::{Block, Piece, RustFile, Scope};

/// The text of an invocation's tokens and then its raw strings, each after its first line's number.
pub type Texts = Vec<(u32, String)>;

/// An invocation, as it stood among the others in the file that was built.
pub struct Anchor {
    block: Block,
    /// Its position among the calls with its path, and their number.
    rank: (usize, usize),
    names: BTreeSet<String>,
}

impl Anchor {
    /// The call in `file` that has `texts`. There is none if another macro made them.
    pub fn of(file: &str, texts: &[(u32, &str)]) -> Option<Self> {
        let file = File { text: file, rust: RustFile::new(file) };
        let squeezed = |text: &str| text.split_whitespace().collect::<String>();
        let (blocks, wanted) =
            (file.rust.blocks(|_| true), texts.iter().map(|(_, text)| squeezed(text)));
        let block = blocks.iter().find(|block| {
            file.first_line(block) == texts.first().map(|&(line, _)| line)
                && file.texts(block).iter().map(|(_, text)| squeezed(text)).eq(wanted.clone())
        })?;
        let alike: Vec<_> = blocks.iter().filter(|other| path(other) == path(block)).collect();
        let rank = (alike.iter().position(|other| *other == block)?, alike.len());
        Some(Self { block: block.clone(), rank, names: names(&file.texts(block)) })
    }

    /// The invocation's texts in the file as it is now, or what keeps them from being read.
    pub fn find(&self, file: &str) -> Result<Texts, &'static str> {
        let file = File { text: file, rust: RustFile::new(file) };
        let mut alike = file.rust.blocks(|_| true);
        alike.retain(|block| path(block) == path(&self.block));
        let candidates = alike.iter().enumerate().map(|(index, block)| {
            let texts = file.texts(block);
            let shared = names(&texts).intersection(&self.names).count();
            ((shared, (index, alike.len()) == self.rank), block, texts)
        });
        match candidates.max_by_key(|&(likeness, ..)| likeness) {
            None | Some(((0, false), ..)) => Err("is no longer there, or is never closed"),
            Some((_, block, _)) if imports(block) != imports(&self.block) => {
                Err("has different `use` items than it was built with, which needs a rebuild")
            }
            Some((.., texts)) => Ok(texts),
        }
    }
}

/// The modules and functions around `block`, its macro, and its library's name if it is one.
fn path(block: &Block) -> (&[Scope], &str, Option<&str>) {
    (&block.scopes, &block.name, block.library.as_ref().map(|(name, _)| name.as_str()))
}

fn imports(block: &Block) -> Vec<(&Vec<String>, &Option<String>)> {
    Vec::from_iter(block.imports.iter().map(|it| (&it.path, &it.alias)))
}

/// What `texts` define and include, which tells an invocation from its neighbours.
fn names(texts: &Texts) -> BTreeSet<String> {
    let forms = texts.iter().flat_map(|(_, text)| text.split('('));
    let name = |form: &str| {
        let mut words =
            form.split(|c: char| c == ')' || c.is_whitespace()).filter(|w| !w.is_empty());
        let head = words.next().filter(|head| head.starts_with("define-") || *head == "include")?;
        Some(format!("{head} {}", words.next()?))
    };
    forms.filter_map(name).collect()
}

struct File<'a> {
    text: &'a str,
    rust: RustFile<'a>,
}

impl<'a> File<'a> {
    fn first_line(&self, block: &Block) -> Option<u32> {
        block.code.clone().next().map(|first| self.rust.line(first))
    }

    /// Spaces as wide as what stands before byte `at` on its line, so that columns are the file's.
    fn indent(&self, at: usize) -> String {
        " ".repeat(self.text[..at].chars().rev().take_while(|&c| c != '\n').count())
    }

    fn texts(&self, block: &Block) -> Texts {
        let blank = |text: &'a str| text.chars().map(|c| if c == '\n' { c } else { ' ' });
        let mut end = self.rust.bytes(block.code.start).start;
        let (mut code, mut strings) = (self.indent(end), Vec::new());
        for (index, piece) in self.rust.pieces(block) {
            let (bytes, written) = (self.rust.bytes(index), self.rust.at(index));
            code.extend(blank(&self.text[std::mem::replace(&mut end, bytes.end)..bytes.start]));
            match piece {
                Piece::Plain => code += written,
                Piece::Text(inside) => {
                    code.extend(blank(written));
                    let text = self.indent(inside.start) + &self.text[inside];
                    strings.push((self.rust.line(index), text));
                }
                Piece::String(inside) => {
                    let escaped = self.text[inside].replace('\\', "\\\\").replace('"', "\\\"");
                    code += &format!("\"{escaped}\"");
                }
            }
        }
        [(self.rust.line(block.code.start), code)].into_iter().chain(strings).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::Anchor;

    /// The code that the block which was built as `(define-x a)`, on line 2, has in `edited`.
    fn found(built: &str, edited: &str) -> Result<String, &'static str> {
        let anchor = Anchor::of(built, &[(2, "(define-x a)")]).unwrap();
        anchor.find(edited).map(|texts| texts[0].1.trim().into())
    }

    #[test]
    fn a_block_is_told_from_its_twin_by_its_module() {
        let built = "mod a { clsl! { (define-x a) } }\nmod b { clsl! { (define-x a) } }";
        let edited = "mod b { clsl! { (define-x b) } } mod a { clsl! { (define-x a) } }";
        assert_eq!(found(built, edited).unwrap(), "(define-x b)");
    }

    #[test]
    fn a_block_is_told_from_a_new_neighbour_by_its_names() {
        let edited = "clsl! { (define-x new) } clsl! { (define-x a 1) }";
        assert_eq!(found("\nclsl! { (define-x a) }", edited).unwrap(), "(define-x a 1)");
    }

    #[test]
    fn a_neighbour_does_not_stand_for_a_block_that_is_gone() {
        let built = "\nclsl! { (define-x a) }\nclsl! { (define-x b) }";
        assert!(found(built, "clsl! { (define-x b) }").unwrap_err().contains("no longer there"));
        assert!(found(built, "clsl! { (define-x a").unwrap_err().contains("never closed"));
    }

    #[test]
    fn a_header_is_left_out_and_its_imports_must_stay() {
        let built =
            "clsl! { #![glam] use a::{b, c}; #[cfg(x)] pub(crate) mod d { use e;\n(define-x a) } }";
        let edited = built.replace("x a", "x a /* } */ r\"\\\"");
        assert_eq!(found(built, &edited).unwrap(), "(define-x a         \"\\\\\")");
        assert!(found(built, &built.replace("use e", "use f")).unwrap_err().contains("`use`"));
    }

    #[test]
    fn a_raw_string_outside_the_forms_is_a_text_of_its_own() {
        let built = "m! { (a) ; r\"\"\n  r#\"(b \"c\")\"# }";
        let anchor = Anchor::of(built, &[(1, "(a) ; \"\""), (2, "(b \"c\")")]).unwrap();
        assert_eq!(anchor.find(built).unwrap()[1], (2, "     (b \"c\")".into()));
    }

    #[test]
    fn what_another_macro_made_has_no_anchor() {
        assert!(Anchor::of("\nclsl! { (define-x $name) }", &[(2, "(define-x a)")]).is_none());
    }
}
