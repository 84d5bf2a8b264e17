//! What the constructor of a vector or a matrix makes of its arguments, in code and at build time.

use super::Ty;

/// Where one component of the result comes from.
#[derive(Clone, Copy)]
pub enum Component {
    /// An argument's, counting a matrix's column by column.
    Of {
        argument: usize,
        index: u8,
    },
    Constant(u8),
}

impl Ty {
    /// The columns and the rows of a scalar, a vector or a matrix.
    pub fn grid(self) -> (u8, u8) {
        match self {
            Self::Matrix { columns, rows, .. } => (columns, rows),
            other => (1, other.shape().map_or(1, |(_, width)| width)),
        }
    }

    /// Each component of what its constructor makes of `arguments`, column by column; or how many
    /// those have, if that is the wrong number.
    ///
    /// One scalar fills a vector, or a matrix's diagonal. One matrix gives another its corner, with
    /// the identity around it.
    pub fn components_from(self, arguments: &[Ty]) -> Result<Vec<Component>, usize> {
        let (columns, rows) = self.grid();
        let cells = (0..columns).flat_map(|column| (0..rows).map(move |row| (column, row)));
        let first = |index| Component::Of { argument: 0, index };
        match (self, arguments) {
            (Self::Vector(..), [Self::Scalar(_)]) => Ok(vec![first(0); rows.into()]),
            (_, [Self::Scalar(_)]) => Ok(cells
                .map(|(column, row)| if column == row { first(0) } else { Component::Constant(0) })
                .collect()),
            (Self::Matrix { .. }, &[Self::Matrix { columns, rows, .. }]) => Ok(cells
                .map(|(column, row)| match column < columns && row < rows {
                    true => first(column * rows + row),
                    false => Component::Constant((column == row).into()),
                })
                .collect()),
            _ => {
                let each = arguments.iter().enumerate().flat_map(|(argument, ty)| {
                    let (columns, rows) = ty.grid();
                    (0..columns * rows).map(move |index| Component::Of { argument, index })
                });
                let all: Vec<_> = each.collect();
                if all.len() == usize::from(columns * rows) { Ok(all) } else { Err(all.len()) }
            }
        }
    }
}
