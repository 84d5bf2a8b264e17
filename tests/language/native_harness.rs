//! The start of the program that `native_route.rs` builds. Numbers come and go as doubles.

#![allow(warnings)]
#![forbid(unsafe_code)]

pub struct Tape {
    input: std::vec::IntoIter<f64>,
    output: Vec<u8>,
}

pub trait Numbers {
    fn read(tape: &mut Tape) -> Self;
    fn write(self, tape: &mut Tape);
}

macro_rules! scalars {
    ($($ty:ty),*) => {$(
        impl Numbers for $ty {
            fn read(tape: &mut Tape) -> Self {
                tape.input.next().unwrap() as Self
            }

            fn write(self, tape: &mut Tape) {
                tape.output.extend(f64::from(self).to_ne_bytes());
            }
        }
    )*};
}

scalars!(i32, u32, f32, f64);

macro_rules! longs {
    ($($ty:ty),*) => {$(
        impl Numbers for $ty {
            fn read(tape: &mut Tape) -> Self {
                u32::read(tape) as Self | (u32::read(tape) as Self) << 32
            }

            fn write(self, tape: &mut Tape) {
                [self as u32, (self >> 32) as u32].write(tape);
            }
        }
    )*};
}

longs!(i64, u64);

impl Numbers for bool {
    fn read(tape: &mut Tape) -> Self {
        u32::read(tape) != 0
    }

    fn write(self, tape: &mut Tape) {
        u32::from(self).write(tape);
    }
}

impl<T: Numbers, const N: usize> Numbers for [T; N] {
    fn read(tape: &mut Tape) -> Self {
        std::array::from_fn(|_| T::read(tape))
    }

    fn write(self, tape: &mut Tape) {
        self.into_iter().for_each(|part| part.write(tape));
    }
}

macro_rules! tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<$first: Numbers, $($rest: Numbers),*> Numbers for ($first, $($rest),*) {
            fn read(tape: &mut Tape) -> Self {
                ($first::read(tape), $($rest::read(tape)),*)
            }

            fn write(self, tape: &mut Tape) {
                let ($first, $($rest),*) = self;
                $first.write(tape);
                $($rest.write(tape);)*
            }
        }

        tuples!($($rest)*);
    };
}

tuples!(A B C D E F G H I J K L M N O P);

/// Makes so many calls of each function.
fn serve(functions: &[(fn(&mut Tape), usize)]) {
    let bytes = std::fs::read(std::env::args_os().nth(1).unwrap()).unwrap();
    let input = Vec::from_iter(bytes.as_chunks().0.iter().map(|&it| f64::from_ne_bytes(it)));
    let tape = &mut Tape { input: input.into_iter(), output: Vec::new() };
    for &(call, count) in functions {
        (0..count).for_each(|_| call(tape));
    }
    std::io::Write::write_all(&mut std::io::stdout(), &tape.output).unwrap();
}
