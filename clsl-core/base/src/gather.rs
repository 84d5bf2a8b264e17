//! Reads an [`Input`], following its `include` and `import` forms.

use std::path::Path;

use rustc_hash::FxHashMap;

use crate::arena::Handle;
use crate::diagnostic::{Diagnostic, Kind};
use crate::input::{Damage, Import, Input, Parsed, Unit};
use crate::limits;
use crate::source::{Loader, Source, Sources, Span};
use crate::standard_library;
use crate::syntax::{Datum, Home, Reading, read_counting};

/// Reads `input` into `sources`.
pub fn read(input: Input, loader: &mut dyn Loader, sources: &mut Sources) -> (Parsed, Damage) {
    let mut add = |texts: Vec<Source>| Vec::from_iter(texts.into_iter().map(|it| sources.add(it)));
    let libraries = input.libraries.into_iter();
    let libraries: Vec<_> =
        libraries.map(|it| (it.name, add(it.sources), it.imports, it.is_refused)).collect();
    let (roots, forms) = (add(input.sources), add(input.forms));
    let mut gatherer = Gatherer {
        loader,
        sources,
        seen: FxHashMap::default(),
        included: FxHashMap::default(),
        imports: FxHashMap::default(),
        imported: FxHashMap::default(),
        open: Vec::new(),
        bytes: 0,
        loaded_bytes: 0,
        parsed: Parsed {
            omitted: input.omitted,
            units: vec![Unit::default(); 2],
            ..Parsed::default()
        },
        damage: Damage::default(),
    };
    let mut homes = Vec::new();
    let resolved = |imports: Vec<Import>, homes: &[Home]| {
        let each =
            |Import { library, alias }| Some(Import { library: *homes.get(library)?, alias });
        imports.into_iter().filter_map(each).collect()
    };
    for (name, roots, imports, is_refused) in libraries {
        let unit = Unit { name, imports: resolved(imports, &homes) };
        homes.push(gatherer.unit(unit, |it| roots.into_iter().for_each(|root| it.root(root))));
        gatherer.damage.lacks_definitions |= is_refused;
        gatherer.parsed.owners.has_refused_library |= is_refused;
    }
    gatherer.parsed.owners.precompiled = gatherer.parsed.owners.homes.keys().copied().collect();
    gatherer.parsed.units[Home::OWN.0].imports = resolved(input.imports, &homes);
    roots.into_iter().for_each(|root| gatherer.root(root));
    for handle in forms {
        let datums = gatherer.datums(handle);
        gatherer.parsed.forms.extend(datums);
    }
    (gatherer.parsed, gatherer.damage)
}

struct Gatherer<'a> {
    loader: &'a mut dyn Loader,
    sources: &'a mut Sources,
    /// The sources that have been read, by name.
    seen: FxHashMap<String, Vec<Handle<Source>>>,
    /// The files that each source includes.
    included: FxHashMap<Handle<Source>, Vec<Handle<Source>>>,
    /// What each source's `import` forms name.
    imports: FxHashMap<Handle<Source>, Vec<Import<Home>>>,
    /// The files that have been imported, by name.
    imported: FxHashMap<String, Home>,
    /// The names of the sources being read, outermost first.
    open: Vec<String>,
    bytes: usize,
    loaded_bytes: usize,
    parsed: Parsed,
    damage: Damage,
}

impl Gatherer<'_> {
    /// Whether a limit has been passed, after which nothing more is read.
    fn is_stopped(&self) -> bool {
        self.damage.errors.last().is_some_and(|error| error.kind == Kind::Limit)
    }

    fn refuse(&mut self, error: Diagnostic) {
        self.damage.lacks_definitions |= error.kind != Kind::Read;
        match self.damage.errors.len() {
            _ if self.is_stopped() => {}
            limits::ERRORS => self.damage.errors.push(Diagnostic::too_many(error.span)),
            _ => self.damage.errors.push(error),
        }
    }

    /// Adds `unit`, whose sources `read` gathers.
    fn unit(&mut self, unit: Unit, read: impl FnOnce(&mut Self)) -> Home {
        let home = Home(self.parsed.units.len());
        self.parsed.units.push(unit);
        let outer = std::mem::replace(&mut self.parsed.symbols.home, home);
        read(self);
        self.parsed.symbols.home = outer;
        home
    }

    /// Reads `root`, unless it has been included or imported already, or named twice. Parts of one
    /// Rust file share a name and not a text.
    fn root(&mut self, root: Handle<Source>) {
        let source = &self.sources[root];
        let known = self.seen.get(&source.name).into_iter().flatten().find(|&&other| {
            let known = &self.sources[other];
            (known.first_line, &known.text) == (source.first_line, &source.text)
        });
        match known {
            Some(&known) => self.share(known),
            None if self.imported.contains_key(&source.name) => {}
            None => self.gather_once(root),
        }
    }

    /// Gives the current unit a source that has been read, with all that it includes and imports.
    fn share(&mut self, source: Handle<Source>) {
        let (home, mut open) = (self.parsed.symbols.home, vec![source]);
        while let Some(source) = open.pop() {
            let homes = self.parsed.owners.homes.entry(source).or_default();
            if !homes.contains(&home) {
                homes.push(home);
                let imports = self.imports.get(&source).into_iter().flatten();
                self.parsed.units[home.0].imports.extend(imports.cloned());
                open.extend(self.included.get(&source).into_iter().flatten());
            }
        }
    }

    fn gather_once(&mut self, handle: Handle<Source>) {
        self.seen.entry(self.sources[handle].name.clone()).or_default().push(handle);
        self.gather(handle);
    }

    fn datums(&mut self, handle: Handle<Source>) -> Vec<Datum> {
        let (text, symbols) = (&self.sources[handle].text, &mut self.parsed.symbols);
        let Reading { datums, errors, damaged, is_truncated, .. } =
            read_counting(text, handle, symbols, &mut self.parsed.datum_count);
        errors.into_iter().for_each(|error| self.refuse(error));
        self.damage.forms.extend(damaged);
        self.damage.lacks_definitions |= is_truncated;
        datums
    }

    fn gather(&mut self, handle: Handle<Source>) {
        let (source, start) = (&self.sources[handle], Span { source: handle, start: 0, end: 0 });
        self.parsed.owners.homes.insert(handle, vec![self.parsed.symbols.home]);
        self.bytes += source.text.len();
        if self.bytes > limits::SOURCE_BYTES {
            let text = format!(
                "adding {} makes the sources larger than the limit of {} bytes.",
                source.name,
                limits::SOURCE_BYTES
            );
            return self.refuse(Diagnostic::error(
                Kind::Limit,
                source.included_at.unwrap_or(start),
                text,
            ));
        }
        self.open.push(source.name.clone());
        for path in source.includes.clone() {
            _ = self.include(&path, start).map_err(|error| self.refuse(error));
        }
        for form in self.datums(handle) {
            let read = match form.call().map(|(head, operands)| (head.name(), operands)) {
                Some(("include" | "import", _)) if self.is_stopped() || form.has_error() => {
                    self.damage.lacks_definitions = true;
                    continue;
                }
                Some(("include", operands)) => self.include_form(&form, operands),
                Some(("import", operands @ [first, ..])) if first.symbol().is_none() => {
                    self.import(&form, operands)
                }
                _ => {
                    self.parsed.definitions.push(form);
                    continue;
                }
            };
            _ = read.map_err(|it| self.refuse(Diagnostic { form: Some(form.brief()), ..it }));
        }
        self.open.pop();
    }

    fn include_form(&mut self, form: &Datum, operands: &[Datum]) -> Result<(), Diagnostic> {
        let (Some(path), [operand]) = (operands.first().and_then(Datum::string), operands) else {
            let text = "INCLUDE takes one path, in quotes: (include \"shaders/sky.clsl\").";
            return Err(Diagnostic::error(Kind::Malformed, form.span, text));
        };
        self.include(path, operand.span)
    }

    /// Reads the file at `path`, which is written at `span`, as a part of the current unit.
    fn include(&mut self, path: &str, span: Span) -> Result<(), Diagnostic> {
        let source = self.load(path, span, "includes")?;
        let handle = match self.seen.get(&source.name) {
            Some(all) => Some(all[0]).inspect(|&known| self.share(known)),
            None => Some(self.sources.add(source)).inspect(|&new| self.gather_once(new)),
        };
        self.included.entry(span.source).or_default().extend(handle);
        Ok(())
    }

    fn import(&mut self, form: &Datum, operands: &[Datum]) -> Result<(), Diagnostic> {
        let syntax = || {
            let text = "write (import \"noise.clsl\") for a file, or (import :noise) for a part of \
                        the standard library. (import :noise :as n) gives it another name.";
            Diagnostic::error(Kind::Malformed, form.span, text)
        };
        let (named, alias) = match operands {
            [named] => (named, None),
            [named, key, alias] if key.keyword() == Some("as") => {
                let alias = alias.symbol().filter(|it| it.qualified().is_none());
                // The reader drops these two prefixes.
                let alias = alias.filter(|it| !["cl", "clsl"].contains(&it.name()));
                (named, Some(alias.ok_or_else(syntax)?.name().into()))
            }
            _ => return Err(syntax()),
        };
        let source = match (named.string(), named.keyword()) {
            (Some(path), _) => self.load(path, named.span, "imports")?,
            (_, Some(name)) => standard_library::source(name, named.span)?,
            _ => return Err(syntax()),
        };
        let library = self.imported.get(&source.name).copied().unwrap_or_else(|| {
            let (file, stem) = (source.name.clone(), Path::new(&source.name).file_stem());
            let name = stem.unwrap_or_default().to_string_lossy().into();
            let handle = self.sources.add(source);
            let home = self.unit(Unit { name, imports: Vec::new() }, |it| it.gather(handle));
            *self.imported.entry(file).or_insert(home)
        });
        let import = Import { library, alias };
        self.imports.entry(form.span.source).or_default().push(import.clone());
        self.parsed.units[self.parsed.symbols.home.0].imports.push(import);
        Ok(())
    }

    /// The file at `path`, which the form at `span` `names`: "includes".
    fn load(&mut self, path: &str, span: Span, names: &str) -> Result<Source, Diagnostic> {
        let refuse = |kind, text| Err(Diagnostic::error(kind, span, text));
        let includer = &self.sources[span.source];
        let source = match self.loader.load(path, includer) {
            Ok(source) => source,
            Err(why) => {
                let text = format!("{} {names} {path}, which can't be read: {why}", includer.name);
                return refuse(Kind::Include, text);
            }
        };
        self.loaded_bytes += source.text.len();
        if self.loaded_bytes > limits::LOADED_BYTES {
            let text = format!(
                "including {path} makes the INCLUDE forms load more than the limit of {} bytes: \
                 include each file once.",
                limits::LOADED_BYTES
            );
            return refuse(Kind::Limit, text);
        }
        if let Some(first) = self.open.iter().position(|name| *name == source.name) {
            let (chain, name) =
                (self.open[first..].join(&format!(", which {names} ")), source.name);
            let text = format!("these {names} form a cycle: {chain}, which {names} {name}.");
            return refuse(Kind::Include, text);
        }
        if self.open.len() > limits::INCLUDE_DEPTH {
            let text = format!("{names} nest deeper than the limit of {}.", limits::INCLUDE_DEPTH);
            return refuse(Kind::Limit, text);
        }
        Ok(Source { included_at: Some(span), ..source })
    }
}
