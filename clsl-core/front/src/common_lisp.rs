//! The names that ANSI Common Lisp defines, so that a message can tell them from misspellings.

/// Whether `name`, in lower case, is one of the standard's functions, macros or special operators.
pub fn is_operator(name: &str) -> bool {
    include_str!("common_lisp.txt").split_whitespace().any(|each| each == name)
}

/// Whether `name`, in lower case, is a standard variable that changes what functions do.
pub fn is_control_variable(name: &str) -> bool {
    let Some(bare) = name.strip_prefix('*').and_then(|name| name.strip_suffix('*')) else {
        return false;
    };
    bare.starts_with("print-")
        || bare.starts_with("read-")
        || matches!(bare, "gensym-counter" | "package" | "readtable")
}
