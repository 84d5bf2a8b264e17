clsl::clsl! {
    pub mod lamps { (define-struct lamp (power :float)) }
}
