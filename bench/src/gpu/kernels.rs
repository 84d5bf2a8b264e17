//! The kernels of `bench/kernels`, and the data that each is given.

use clsl::Stage;

pub struct Kernel {
    pub name: &'static str,
    /// It declares `(safety 0)`.
    pub clsl: &'static str,
    pub wgsl: &'static str,
    pub slang: &'static str,
    /// A text for each stage.
    pub glsl: &'static [(Stage, &'static str)],
    /// Its sizes on a CPU's driver and on a GPU.
    pub sizes: [u32; 2],
    pub work: fn(u32) -> Work,
}

impl Kernel {
    pub fn stages(&self) -> impl Iterator<Item = Stage> {
        self.glsl.iter().map(|&(stage, _)| stage)
    }
}

/// One launch. The block is binding 0 of set 1, the inputs follow it, and a dispatch's output is
/// last.
pub struct Work {
    pub block: Vec<u32>,
    pub inputs: Vec<Vec<u32>>,
    pub output_words: u32,
    pub agreement: Agreement,
    pub launch: Launch,
}

#[derive(Clone, Copy)]
pub enum Launch {
    Workgroups([u32; 2]),
    /// Triangles in a square picture, which is the output.
    Draw {
        vertices: u32,
        side: u32,
    },
}

/// How the outputs of two compilers' code must agree.
#[derive(Clone, Copy, PartialEq)]
pub enum Agreement {
    Bits,
    /// Drivers fuse and reorder float arithmetic, so floats may differ by a ten-thousandth of the
    /// largest.
    Floats,
    /// The same, but for one in a thousand: rounding decides whether a ray that grazes a shape
    /// hits.
    MostFloats,
}

macro_rules! text {
    ($name:literal, $extension:literal) => {
        include_str!(concat!("../../kernels/", $name, ".", $extension))
    };
}

macro_rules! kernel {
    ($name:literal, $sizes:expr, $work:expr) => {
        kernel!($name, $sizes, $work, &[(Stage::Compute, text!($name, "comp"))])
    };
    ($name:literal, $sizes:expr, $work:expr, $glsl:expr) => {
        Kernel {
            name: $name,
            clsl: text!($name, "clsl"),
            wgsl: text!($name, "wgsl"),
            slang: text!($name, "slang"),
            glsl: $glsl,
            sizes: $sizes,
            work: $work,
        }
    };
}

pub const ALL: [Kernel; 8] = [
    kernel!("lights", [1 << 12, 1 << 21], lights),
    kernel!("n-body", [1 << 10, 1 << 16], n_body),
    kernel!("matrices", [128, 2048], matrices),
    kernel!("hash", [1 << 12, 1 << 21], hash),
    kernel!("skinning", [1 << 15, 1 << 22], skinning),
    kernel!("blur", [128, 4096], blur),
    kernel!("marcher", [64, 2048], marcher),
    kernel!(
        "terrain",
        [128, 2048],
        terrain,
        &[(Stage::Vertex, text!("terrain", "vert")), (Stage::Fragment, text!("terrain", "frag"))]
    ),
];

/// Words that look random, and are the same in every run.
fn words(count: u32) -> impl Iterator<Item = u32> {
    let next = |&state: &u64| Some(state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1));
    let states = std::iter::successors(Some(u64::from(count)), next);
    states.skip(2).take(count as usize).map(|state| (state >> 32) as u32)
}

/// The bits of floats from 0.25 to 1.25.
pub fn floats(count: u32) -> Vec<u32> {
    words(count).map(|word| (word as f32 / u32::MAX as f32 + 0.25).to_bits()).collect()
}

fn lights(points: u32) -> Work {
    Work {
        block: [floats(256 * 8), vec![250]].concat(),
        inputs: vec![floats(points * 8)],
        output_words: points * 4,
        agreement: Agreement::Floats,
        launch: Launch::Workgroups([points / 64, 1]),
    }
}

fn n_body(bodies: u32) -> Work {
    Work {
        block: vec![0.01f32.to_bits()],
        inputs: vec![floats(bodies * 4)],
        output_words: bodies * 4,
        agreement: Agreement::Floats,
        launch: Launch::Workgroups([bodies / 64, 1]),
    }
}

fn matrices(size: u32) -> Work {
    let both = floats(2 * size * size);
    Work {
        block: vec![size],
        inputs: both.chunks(both.len() / 2).map(Vec::from).collect(),
        output_words: size * size,
        agreement: Agreement::Floats,
        launch: Launch::Workgroups([size / 16; 2]),
    }
}

fn hash(keys: u32) -> Work {
    Work {
        block: vec![256, 1_000_003],
        inputs: vec![words(keys).collect()],
        output_words: keys,
        agreement: Agreement::Bits,
        launch: Launch::Workgroups([keys / 64, 1]),
    }
}

fn skinning(count: u32) -> Work {
    let mut vertices = floats(count * 12);
    vertices.chunks_mut(12).zip(words(count)).for_each(|(vertex, joints)| vertex[3] = joints);
    Work {
        block: floats(16),
        inputs: vec![floats(256 * 16), vertices],
        output_words: count * 8,
        agreement: Agreement::Floats,
        launch: Launch::Workgroups([count / 64, 1]),
    }
}

fn blur(size: u32) -> Work {
    Work {
        block: vec![size],
        inputs: vec![floats(size * size)],
        output_words: size * size,
        agreement: Agreement::Floats,
        launch: Launch::Workgroups([size / 16; 2]),
    }
}

fn marcher(size: u32) -> Work {
    Work {
        block: [vec![size, 0, 0, 0], floats(8 * 4)].concat(),
        inputs: Vec::new(),
        output_words: size * size * 4,
        agreement: Agreement::MostFloats,
        launch: Launch::Workgroups([size / 8; 2]),
    }
}

fn terrain(side: u32) -> Work {
    let cells = side / 8;
    Work {
        block: [floats(16), vec![cells, 0, 0, 0], floats(16 * 8), vec![16]].concat(),
        inputs: vec![floats((cells + 2) * (cells + 2))],
        output_words: side * side * 4,
        agreement: Agreement::Floats,
        launch: Launch::Draw { vertices: cells * cells * 6, side },
    }
}
