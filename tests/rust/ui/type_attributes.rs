clsl::clsl! {
    #![type_attribute(card::Materiel, derive(Hash))]
    (define-shader shade :fragment (&uniform (level :uint)) (vec4 (float level)))
    (define-program card :fragment shade)
}

clsl::clsl! {
    #![type_attribute(derive(Hash))]
}

fn main() {}
