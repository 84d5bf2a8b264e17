//! What to write in clsl for the functions of GLSL, HLSL and WGSL, and of Lisp's that it lacks.

/// Names, without hyphens or underscores, and the advice for them.
const HABITS: &[(&[&str], &str)] = &[
    (&["frac"], "clsl calls it FRACT."),
    (&["lerp"], "clsl calls it MIX."),
    (&["pow", "^", "**"], "Use EXPT for a power, or LOGXOR for a bitwise exclusive or."),
    (&["log10"], "Write (log x 10)."),
    (&["atan2"], "ATAN takes two arguments too: (atan y x)."),
    (&["rsqrt"], "clsl calls it INVERSE-SQRT."),
    (&["rcp"], "(/ x) is the reciprocal."),
    (&["sign"], "Lisp calls it SIGNUM."),
    (&["ceil"], "FCEILING returns a float, and CEILING returns an integer."),
    (&["trunc"], "FTRUNCATE returns a float, and TRUNCATE returns an integer."),
    (&["roundeven"], "FROUND returns a float, and ROUND returns an integer."),
    (
        &["fmod", "%"],
        "REM has the sign of the dividend, as % does. MOD has the sign of the divisor.",
    ),
    (&["modf"], "FTRUNCATE returns the whole part and the fraction, as two values."),
    (&["frexp"], "Lisp calls it DECODE-FLOAT."),
    (&["ldexp"], "Lisp calls it SCALE-FLOAT."),
    (&["mad"], "clsl calls it FMA."),
    (&["mul"], "* multiplies matrices and vectors."),
    (&["matrixcompmult"], "clsl calls it MATRIX-COMPONENT-PRODUCT."),
    (&["magnitude", "len"], "NORM is a vector's Euclidean length."),
    (&["select"], "Write (if test a b)."),
    (&["all"], "Write (every #'< a b), or (notany #'not booleans)."),
    (&["any"], "Write (some #'< a b), or (notevery #'not booleans)."),
    (
        &["lessthan", "lessthanequal", "greaterthan", "greaterthanequal", "notequal"],
        "Write (map :bvec3 #'< a b), with the comparison you want.",
    ),
    (&["equal", "equalp"], "= compares numbers, EQ booleans, and (every #'= a b) vectors."),
    (&["=="], "Lisp writes =."),
    (&["!="], "Lisp writes /=."),
    (&["!"], "Lisp writes NOT."),
    (&["&&"], "Lisp writes AND."),
    (&["&"], "Lisp writes LOGAND."),
    (&["<<", ">>"], "Lisp writes (ash n count), with a negative count to shift right."),
    (&["+=", "++"], "Lisp writes INCF."),
    (&["*="], "clsl writes MULF."),
    (&["set", "assign"], "SETF assigns."),
    (&["isnan"], "clsl calls it FLOAT-NAN-P."),
    (&["isinf"], "clsl calls it FLOAT-INFINITY-P."),
    (&["f32"], "FLOAT converts to a float."),
    (&["i32"], "INT converts to an :int."),
    (&["u32"], "UINT converts to a :uint."),
    (&["double", "f64"], "(float x 1d0) converts to a :double."),
    (&["bool"], "Write (/= x 0)."),
    (&["coerce"], "Convert with FLOAT, INT, UINT, DFLOAT or COMPLEX."),
    (
        &["float2", "float3", "float4", "vec2f", "vec3f", "vec4f"],
        "The constructors are VEC2, VEC3 and VEC4.",
    ),
    (
        &["int2", "int3", "int4", "vec2i", "vec3i", "vec4i"],
        "The constructors are IVEC2, IVEC3 and IVEC4.",
    ),
    (
        &["uint2", "uint3", "uint4", "vec2u", "vec3u", "vec4u"],
        "The constructors are UVEC2, UVEC3 and UVEC4.",
    ),
    (
        &["float2x2", "float3x3", "float4x4", "mat2x2f", "mat3x3f", "mat4x4f"],
        "The constructors are MAT2, MAT3 and MAT4.",
    ),
    (
        &["floatbitstouint", "floatbitstoint", "asuint", "asint", "bitcast"],
        "FLOAT-BITS returns a float's bits, and FLOAT-FROM-BITS does the reverse.",
    ),
    (&["uintbitstofloat", "intbitstofloat", "asfloat"], "clsl calls it FLOAT-FROM-BITS."),
    (&["bitfieldextract", "extractbits"], "Write (ldb (byte size position) n)."),
    (&["bitfieldinsert", "insertbits"], "Write (dpb new (byte size position) n)."),
    (&["bitcount", "countbits", "countonebits"], "Lisp calls it LOGCOUNT."),
    (&["findmsb", "firstbithigh", "firstleadingbit"], "Write (1- (integer-length n))."),
    (&["firstbitlow", "firsttrailingbit"], "clsl calls it FIND-LSB."),
    (&["reversebits"], "clsl calls it BITFIELD-REVERSE."),
    (&["ddx", "dpdx"], "clsl calls it DFDX."),
    (&["ddy", "dpdy"], "clsl calls it DFDY."),
    (
        &["texture", "texture2d", "texturecube", "texturesample", "tex2d"],
        "Write (sample texture coordinates): a texture has a sampler of its own, unless you give \
         another with :sampler.",
    ),
    (
        &["texturelod", "texturesamplelevel", "samplelevel"],
        "Write (sample texture coordinates :level n).",
    ),
    (
        &["texturegrad", "texturesamplegrad", "samplegrad"],
        "Write (sample texture coordinates :ddx dx :ddy dy).",
    ),
    (&["texturesamplebias", "samplebias"], "Write (sample texture coordinates :bias b)."),
    (
        &["texturesamplecompare", "texturesamplecomparelevel", "samplecmp"],
        "Write (sample texture coordinates :compare depth).",
    ),
    (&["textureoffset"], "Write (sample texture coordinates :offset (ivec2 1 0))."),
    (
        &["texelfetch", "textureload"],
        "FETCH reads a texture's texel, and IMAGE-LOAD a storage image's.",
    ),
    (&["texturestore"], "clsl calls it IMAGE-STORE."),
    (&["texturegather"], "clsl calls it GATHER."),
    (&["texturedimensions"], "clsl calls it TEXTURE-SIZE."),
    (&["texturenumlevels", "texturequerylevels"], "clsl calls it TEXTURE-LEVELS."),
    (&["arraylength"], "Lisp calls it LENGTH."),
    (&["atomicadd", "interlockedadd"], "clsl calls it ATOMIC-INCF."),
    (
        &[
            "imageatomicadd",
            "imageatomicmin",
            "imageatomicmax",
            "imageatomicexchange",
            "textureatomicadd",
            "textureatomicmin",
            "textureatomicmax",
        ],
        "clsl has no atomics on a storage image's texels: use the atomic functions, such as \
         ATOMIC-INCF, on a storage buffer.",
    ),
    (&["atomicsub"], "clsl calls it ATOMIC-DECF."),
    (
        &["atomicand", "atomicor", "atomicxor"],
        "Write ATOMIC-LOGAND, ATOMIC-LOGIOR or ATOMIC-LOGXOR.",
    ),
    (&["atomiccompswap", "atomiccompareexchangeweak", "cas"], "clsl calls it COMPARE-AND-SWAP."),
    (
        &["workgroupbarrier", "storagebarrier", "groupmemorybarrierwithgroupsync"],
        "clsl calls it BARRIER.",
    ),
    (&["subgroupadd", "waveactivesum"], "clsl calls it SUBGROUP-SUM."),
    (&["subgroupmul", "waveactiveproduct"], "clsl calls it SUBGROUP-PRODUCT."),
    (&["subgroupall", "waveactivealltrue"], "clsl calls it SUBGROUP-EVERY."),
    (&["subgroupany", "waveactiveanytrue"], "clsl calls it SUBGROUP-SOME."),
    (&["subgroupelect", "waveisfirstlane"], "clsl calls it SUBGROUP-FIRST-P."),
    (&["subgroupbroadcastfirst", "wavereadlanefirst"], "Write (subgroup-broadcast value)."),
    (&["subgroupexclusiveadd", "waveprefixsum"], "clsl calls it SUBGROUP-EXCLUSIVE-SUM."),
    (&["subgroupinclusiveadd"], "clsl calls it SUBGROUP-INCLUSIVE-SUM."),
    (
        &["subgroupshufflexor", "subgroupshuffleup", "subgroupshuffledown"],
        "Pass the invocation's index to SUBGROUP-SHUFFLE, as in (logxor (subgroup-invocation-id) \
         1).",
    ),
    (
        &["fragdepth", "fragmentdepth"],
        "Write (set-fragment-depth depth). The fragment's own depth is (z (fragment-coord)).",
    ),
    (&["pointsize"], "Write (set-point-size size)."),
    (&["print", "princ", "prin1", "printf", "debugprintfext"], "Write (format t \"x is ~a~%\" x)."),
    (&["clip", "kill"], "Write (when test (discard))."),
    (&["for"], "Count with (dotimes (i n) ...), or write (loop ...) with a RETURN in it."),
    (&["while"], "Write (loop (unless test (return)) ...)."),
    (&["break"], "(return) leaves a loop."),
    (&["continue"], "Put the rest of the loop's body in (unless test ...)."),
    (&["switch"], "Lisp calls it CASE."),
    (&["else"], "The third operand of IF is its else branch. For more branches, use COND."),
    (&["var", "const"], "LET binds variables."),
    (&["random"], "(import :random) gives a generator, and (import :hash) gives hashes."),
    (
        &[
            "list", "cons", "car", "cdr", "first", "rest", "nth", "append", "mapcar", "dolist",
            "push", "pop", "apply",
        ],
        "Shader code has no lists: use arrays, made by VECTOR and read by AREF. A macro's body may \
         use lists.",
    ),
    (&["svref"], "Write AREF."),
    (
        &["tagbody", "go", "catch", "throw", "unwindprotect", "handlercase"],
        "A GPU's control flow is structured: use LOOP, BLOCK and RETURN-FROM.",
    ),
    (
        &["numerator", "denominator", "rational", "rationalize"],
        "Shader code has ratios only as literals, not at run time.",
    ),
];

/// What to write instead of calling `name`, if it is a known habit.
pub fn advice_for_name(name: &str) -> Option<&'static str> {
    let bare = name.replace(['-', '_'], "");
    HABITS.iter().find(|(names, _)| names.contains(&&*bare)).map(|&(_, advice)| advice)
}

/// The name that can replace the habit `name` with no other change to the call, if there is one.
pub fn equivalent_name(name: &str) -> Option<&'static str> {
    let bare = name.replace(['-', '_'], "");
    EQUIVALENTS.iter().find(|(_, theirs)| theirs.contains(&&*bare)).map(|&(ours, _)| ours)
}

/// Our names, each with those of the [`HABITS`] that take the same arguments.
const EQUIVALENTS: &[(&str, &[&str])] = &[
    ("fract", &["frac"]),
    ("mix", &["lerp"]),
    ("expt", &["pow", "**"]),
    ("atan", &["atan2"]),
    ("inverse-sqrt", &["rsqrt"]),
    ("/", &["rcp"]),
    ("signum", &["sign"]),
    ("fceiling", &["ceil"]),
    ("ftruncate", &["trunc"]),
    ("fround", &["roundeven"]),
    ("rem", &["fmod", "%"]),
    ("scale-float", &["ldexp"]),
    ("fma", &["mad"]),
    ("*", &["mul"]),
    ("matrix-component-product", &["matrixcompmult"]),
    ("norm", &["magnitude"]),
    ("=", &["=="]),
    ("/=", &["!="]),
    ("not", &["!"]),
    ("and", &["&&"]),
    ("logand", &["&"]),
    ("incf", &["+=", "++"]),
    ("mulf", &["*="]),
    ("float-nan-p", &["isnan"]),
    ("float-infinity-p", &["isinf"]),
    ("float", &["f32"]),
    ("int", &["i32"]),
    ("uint", &["u32"]),
    ("vec2", &["float2", "vec2f"]),
    ("vec3", &["float3", "vec3f"]),
    ("vec4", &["float4", "vec4f"]),
    ("ivec2", &["int2", "vec2i"]),
    ("ivec3", &["int3", "vec3i"]),
    ("ivec4", &["int4", "vec4i"]),
    ("uvec2", &["uint2", "vec2u"]),
    ("uvec3", &["uint3", "vec3u"]),
    ("uvec4", &["uint4", "vec4u"]),
    ("mat2", &["mat2x2f"]),
    ("mat3", &["mat3x3f"]),
    ("mat4", &["mat4x4f"]),
    ("float-bits", &["floatbitstouint"]),
    ("float-from-bits", &["uintbitstofloat"]),
    ("logcount", &["bitcount", "countbits", "countonebits"]),
    ("find-lsb", &["firstbitlow", "firsttrailingbit"]),
    ("bitfield-reverse", &["reversebits"]),
    ("dfdx", &["ddx", "dpdx"]),
    ("dfdy", &["ddy", "dpdy"]),
    ("sample", &["texture", "texture2d", "texturecube", "tex2d"]),
    ("barrier", &["workgroupbarrier", "storagebarrier", "groupmemorybarrierwithgroupsync"]),
    ("subgroup-sum", &["subgroupadd", "waveactivesum"]),
    ("subgroup-product", &["subgroupmul", "waveactiveproduct"]),
    ("subgroup-every", &["subgroupall", "waveactivealltrue"]),
    ("subgroup-some", &["subgroupany", "waveactiveanytrue"]),
    ("subgroup-first-p", &["subgroupelect", "waveisfirstlane"]),
    ("subgroup-exclusive-sum", &["subgroupexclusiveadd", "waveprefixsum"]),
    ("subgroup-inclusive-sum", &["subgroupinclusiveadd"]),
    ("aref", &["svref"]),
];

#[cfg(test)]
mod tests {
    #[test]
    fn an_equivalent_is_what_the_advice_names() {
        for (ours, theirs) in super::EQUIVALENTS {
            for name in *theirs {
                let advice = super::advice_for_name(name).unwrap().to_lowercase();
                assert!(advice.contains(ours), "{name} becomes {ours}, but: {advice}");
            }
        }
    }
}
