//! The kernels of `bench/kernels`, and the data that each is given.

pub struct Kernel {
    pub name: &'static str,
    /// It declares `(safety 0)`.
    pub clsl: &'static str,
    pub wgsl: &'static str,
    pub glsl: &'static str,
    /// Its sizes on a CPU's driver and on a GPU.
    pub sizes: [u32; 2],
    pub work: fn(u32) -> Work,
}

/// One dispatch. The block is binding 0 of set 1, the inputs follow it, and the output is last.
pub struct Work {
    pub block: Vec<u32>,
    pub inputs: Vec<Vec<u32>>,
    pub output_words: u32,
    pub gives_floats: bool,
    pub workgroups: [u32; 2],
}

macro_rules! kernel {
    ($name:literal, $sizes:expr, $work:expr) => {
        Kernel {
            name: $name,
            clsl: include_str!(concat!("../../kernels/", $name, ".clsl")),
            wgsl: include_str!(concat!("../../kernels/", $name, ".wgsl")),
            glsl: include_str!(concat!("../../kernels/", $name, ".comp")),
            sizes: $sizes,
            work: $work,
        }
    };
}

pub const ALL: [Kernel; 6] = [
    kernel!("lights", [1 << 12, 1 << 21], lights),
    kernel!("n-body", [1 << 10, 1 << 16], n_body),
    kernel!("matrices", [128, 2048], matrices),
    kernel!("hash", [1 << 12, 1 << 21], hash),
    kernel!("skinning", [1 << 15, 1 << 22], skinning),
    kernel!("blur", [128, 4096], blur),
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
        gives_floats: true,
        workgroups: [points / 64, 1],
    }
}

fn n_body(bodies: u32) -> Work {
    Work {
        block: vec![0.01f32.to_bits()],
        inputs: vec![floats(bodies * 4)],
        output_words: bodies * 4,
        gives_floats: true,
        workgroups: [bodies / 64, 1],
    }
}

fn matrices(size: u32) -> Work {
    let both = floats(2 * size * size);
    Work {
        block: vec![size],
        inputs: both.chunks(both.len() / 2).map(Vec::from).collect(),
        output_words: size * size,
        gives_floats: true,
        workgroups: [size / 16; 2],
    }
}

fn hash(keys: u32) -> Work {
    Work {
        block: vec![256, 1_000_003],
        inputs: vec![words(keys).collect()],
        output_words: keys,
        gives_floats: false,
        workgroups: [keys / 64, 1],
    }
}

fn skinning(count: u32) -> Work {
    let mut vertices = floats(count * 12);
    vertices.chunks_mut(12).zip(words(count)).for_each(|(vertex, joints)| vertex[3] = joints);
    Work {
        block: floats(16),
        inputs: vec![floats(256 * 16), vertices],
        output_words: count * 8,
        gives_floats: true,
        workgroups: [count / 64, 1],
    }
}

fn blur(size: u32) -> Work {
    Work {
        block: vec![size],
        inputs: vec![floats(size * size)],
        output_words: size * size,
        gives_floats: true,
        workgroups: [size / 16; 2],
    }
}
