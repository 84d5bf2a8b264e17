//! Expressions as text, with what is needed to put them together.

/// How tightly an expression holds together, tightest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precedence {
    Primary,
    Unary,
    Product,
    Sum,
    /// A comparison, a shift or a bitwise operation, which is always put in parentheses.
    Other,
    /// `a < b`, which among arguments could be taken to open a template list.
    Less,
    Conditional,
}

/// An expression.
#[derive(Clone, Debug)]
pub struct Expression {
    pub text: String,
    pub precedence: Precedence,
    /// Whether it must be evaluated before the next write or branch: it reads memory that
    /// changes, or neighbouring invocations compute it together.
    pub volatile: bool,
    /// Whether neighbouring invocations compute a part of it together, so that no operator may
    /// skip it.
    pub collective: bool,
    /// Whether the language evaluates it as the shader is made.
    pub constant: bool,
    /// Whether it only names a value or a part of one, and so may be repeated.
    pub cheap: bool,
}

impl Expression {
    /// A value's name.
    pub fn name(text: String) -> Self {
        Self {
            text,
            precedence: Precedence::Primary,
            volatile: false,
            collective: false,
            constant: false,
            cheap: true,
        }
    }

    /// A number, `true` or `false`.
    pub fn literal(text: String) -> Self {
        let precedence =
            if text.starts_with('-') { Precedence::Unary } else { Precedence::Primary };
        Self { precedence, constant: true, ..Self::name(text) }
    }

    fn of(text: String, precedence: Precedence, parts: &[Self]) -> Self {
        let mut whole = Self { precedence, constant: true, cheap: false, ..Self::name(text) };
        for part in parts {
            whole.volatile |= part.volatile;
            whole.constant &= part.constant;
            whole.collective |= part.collective;
        }
        whole
    }

    /// False if it surely is more than a name.
    pub fn may_be_a_name(&self) -> bool {
        self.precedence == Precedence::Primary && !self.text.ends_with(')')
    }

    /// A call of one of the language's functions or constructors.
    pub fn call(function: &str, arguments: &[Self]) -> Self {
        let mut text = String::with_capacity(64) + function + "(";
        if let [others @ .., last] = arguments {
            for argument in others {
                let is_risky = argument.precedence == Precedence::Less;
                let loosest = if is_risky { Precedence::Other } else { Precedence::Conditional };
                text = argument.after(text, loosest) + ", ";
            }
            text += &last.text;
        }
        text.push(')');
        Self::of(text, Precedence::Primary, arguments)
    }

    /// A call of a function that the text declares.
    pub fn call_declared(function: &str, arguments: &[Self]) -> Self {
        Self { constant: false, ..Self::call(function, arguments) }
    }

    /// `parts` between brackets, as Rust writes an array or a tuple.
    pub fn list(open: &str, parts: &[Self], close: &str) -> Self {
        let texts: Vec<_> = parts.iter().map(|part| &*part.text).collect();
        Self::of([open, &texts.join(", "), close].concat(), Precedence::Primary, parts)
    }

    pub fn unary(operator: &str, operand: Self) -> Self {
        let text = operand.after(operator.into(), Precedence::Primary);
        Self::of(text, Precedence::Unary, &[operand])
    }

    pub fn binary(left: Self, operator: &str, right: Self) -> Self {
        use Precedence::{Less, Other, Product, Sum, Unary};
        let (own, on_left, on_right) = match operator {
            "*" | "/" | "%" => (Product, Product, Unary),
            "+" | "-" => (Sum, Sum, Product),
            "<" => (Less, Sum, Sum),
            "<=" | ">" | ">=" | "==" | "!=" => (Other, Sum, Sum),
            _ => (Other, Unary, Unary),
        };
        let text = left.after(String::with_capacity(64), on_left) + " " + operator + " ";
        let text = right.after(text, on_right);
        Self::of(text, own, &[left, right])
    }

    /// C's `condition ? then : otherwise`.
    pub fn conditional(condition: Self, then: Self, otherwise: Self) -> Self {
        let text = condition.after(String::with_capacity(64), Precedence::Less) + " ? ";
        let text = then.after(text, Precedence::Sum) + " : ";
        let text = otherwise.after(text, Precedence::Sum);
        Self::of(text, Precedence::Conditional, &[condition, then, otherwise])
    }

    /// A part of the value: `accessor` is `.member`, `.xy` or `[2]`.
    pub fn part(&self, accessor: &str) -> Self {
        let text = self.after(String::new(), Precedence::Primary) + accessor;
        Self { text, precedence: Precedence::Primary, ..*self }
    }

    /// The element at `index`, which is computed.
    pub fn element(self, index: Self) -> Self {
        let text = self.after(String::new(), Precedence::Primary) + "[" + &index.text + "]";
        Self::of(text, Precedence::Primary, &[self, index])
    }

    pub fn volatile(self) -> Self {
        Self { volatile: true, constant: false, cheap: false, ..self }
    }

    pub fn collective(self) -> Self {
        Self { collective: true, ..self.volatile() }
    }

    /// `before` and then the text, in parentheses if it holds together less tightly than `loosest`.
    fn after(&self, before: String, loosest: Precedence) -> String {
        if self.precedence as u8 <= loosest as u8 {
            before + &self.text
        } else {
            before + "(" + &self.text + ")"
        }
    }
}
