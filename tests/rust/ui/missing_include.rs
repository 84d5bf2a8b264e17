clsl::clsl! { (include "no-such-file.clsl") }

fn main() {}
