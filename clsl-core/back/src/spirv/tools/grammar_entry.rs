//! The entries of the generated grammar.

/// A major and a minor version of SPIR-V.
pub type Version = (u8, u8);

/// An instruction or an enumerant.
#[derive(Debug, PartialEq, Eq)]
pub struct Entry {
    /// Its opcode, or its value.
    pub number: u32,
    /// The grammar's name for it, and then any others.
    pub names: &'static [&'static str],
    /// The kind of each operand, followed by `?` if it is optional and by `*` if it repeats.
    pub operands: &'static [&'static str],
    /// The capabilities of which it needs one; for a capability, those that it implies.
    pub capabilities: &'static [&'static str],
    /// The extensions of which it needs one, before its version.
    pub extensions: &'static [&'static str],
    /// The first version that has it; `None` if only extensions do.
    pub version: Option<Version>,
    /// The last version that has it, if it was removed.
    pub last_version: Option<Version>,
}

/// A kind of operand whose values have names.
#[derive(Debug, PartialEq, Eq)]
pub struct OperandKind {
    /// The grammar's name for it.
    pub name: &'static str,
    /// Whether an operand is a set of its enumerants, which are bits.
    pub is_mask: bool,
    /// Its enumerants, in order of their values.
    pub enumerants: &'static [Entry],
}

pub(super) const fn entry(
    number: u32,
    names: &'static [&'static str],
    operands: &'static [&'static str],
    capabilities: &'static [&'static str],
    extensions: &'static [&'static str],
    [version, last_version]: [Option<Version>; 2],
) -> Entry {
    Entry { number, names, operands, capabilities, extensions, version, last_version }
}
