//! The table of operations, one row each. What an operation computes is in [`super::meaning`].

use clsl_runtime::keywords;
use spirv::GlslStd450Op as G;
use spirv::Op::*;

use super::row::*;
use super::signature::Atomic::{self, Bitwise, CompareExchange, Update};
use super::signature::Signature::{
    self as S, Across, Compare, Direction, Exit, Extended, Jump, Measure, Nothing, Pack,
    Quantifier, Same, Test, Unpack,
};
use super::signature::{
    ANY, BOOLEANS, FLOATS, INTEGER_WORDS, INTEGERS, Lod, NUMBERS, SIGNED, SINGLES, UNSIGNED, WORDS,
};
use super::{Scalar, ScalarKind, Stage, Type};

const FRAGMENT: &[Stage] = &[Stage::Fragment];
const WORKGROUPS: &[Stage] = Stage::WITH_WORKGROUPS;
const TRACING: &[Stage] = &[Stage::RayGeneration, Stage::ClosestHit, Stage::Miss];
const GEOMETRY: &[Stage] = &[Stage::Geometry];
const SUM: Option<Opcode> = core(GroupNonUniformIAdd);
const FLOAT_SUM: Option<Opcode> = core(GroupNonUniformFAdd);
const PRODUCT: Option<Opcode> = core(GroupNonUniformIMul);
const FLOAT_PRODUCT: Option<Opcode> = core(GroupNonUniformFMul);
const VEC2: Type = Type::Vector(Scalar::Float, 2);

macro_rules! operations {
    ($($variant:ident = $name:literal => $row:expr,)+) => {
        keywords! {
            /// The operation that an instruction performs.
            pub enum Op {
                $($variant = $name,)+
            }
        }

        static ROWS: [Row; Op::ALL.len()] = [$($row),+];
    };
}

operations! {
    Add = "add" => row(Same(2, NUMBERS)).contractible().by_kind(core(FAdd), core(IAdd), core(IAdd))
        .derivative("(+ da db)"),
    Subtract = "subtract" => row(Same(2, NUMBERS)).contractible()
        .by_kind(core(FSub), core(ISub), core(ISub)).derivative("(- da db)"),
    Multiply = "multiply" => row(Same(2, NUMBERS)).contractible()
        .by_kind(core(FMul), core(IMul), core(IMul)).bilinear(),
    Divide = "divide" => row(Same(2, NUMBERS)).contractible()
        .by_kind(core(FDiv), core(SDiv), core(UDiv)).derivative("(* (- da (* y db)) (/ 1 b))"),
    Mod = "mod" => row(Same(2, NUMBERS)).contractible().by_kind(None, None, core(UMod))
        .derivative("(- da (* (floor (/ a b)) db))"),
    Rem = "rem" => row(Same(2, NUMBERS)).contractible().by_kind(None, None, core(UMod))
        .derivative("(- da (* (truncate (/ a b)) db))"),
    Negate = "negate" => row(Same(1, NUMBERS)).contractible()
        .by_kind(core(FNegate), core(SNegate), core(SNegate)).linear(),
    Abs = "abs" => row(Same(1, SIGNED)).by_kind(glsl(G::FAbs), glsl(G::SAbs), None)
        .derivative("(* (unit-sign a) da)"),
    Min = "min" => row(Same(2, NUMBERS)).by_kind(glsl(G::FMin), glsl(G::SMin), glsl(G::UMin))
        .derivative("(select (less a b) da db)"),
    Max = "max" => row(Same(2, NUMBERS)).by_kind(glsl(G::FMax), glsl(G::SMax), glsl(G::UMax))
        .derivative("(select (less a b) db da)"),
    Clamp = "clamp" => row(Same(3, NUMBERS))
        .by_kind(glsl(G::FClamp), glsl(G::SClamp), glsl(G::UClamp))
        .derivative("(select (less (max a b) c) (select (less a b) db da) dc)"),
    VectorTimesScalar = "vector-times-scalar" => row(S::VectorTimesScalar).contractible()
        .core(VectorTimesScalar).bilinear(),
    MatrixTimesScalar = "matrix-times-scalar" => row(S::MatrixTimesScalar).contractible()
        .core(MatrixTimesScalar).bilinear(),
    MatrixTimesVector = "matrix-times-vector" => row(S::MatrixTimesVector).contractible()
        .core(MatrixTimesVector).bilinear(),
    VectorTimesMatrix = "vector-times-matrix" => row(S::VectorTimesMatrix).contractible()
        .core(VectorTimesMatrix).bilinear(),
    MatrixTimesMatrix = "matrix-times-matrix" => row(S::MatrixTimesMatrix).contractible()
        .core(MatrixTimesMatrix).bilinear(),
    OuterProduct = "outer-product" => row(S::OuterProduct).contractible().core(OuterProduct)
        .bilinear(),
    Transpose = "transpose" => row(S::Transpose).core(Transpose).linear(),
    Dot = "dot" => row(S::Dot).contractible().core(Dot).bilinear(),
    Determinant = "determinant" => row(S::Determinant).glsl(G::Determinant).linear_by_column(),
    Inverse = "inverse" => row(S::Inverse).glsl(G::MatrixInverse)
        .derivative("(* (* y da) (* y -1))"),
    Floor = "floor" => row(Same(1, FLOATS)).glsl(G::Floor).stepwise(),
    Ceiling = "ceiling" => row(Same(1, FLOATS)).glsl(G::Ceil).stepwise(),
    Truncate = "truncate" => row(Same(1, FLOATS)).glsl(G::Trunc).stepwise(),
    Round = "round" => row(Same(1, FLOATS)).glsl(G::RoundEven).stepwise(),
    Sqrt = "sqrt" => row(Same(1, FLOATS)).glsl(G::Sqrt).derivative("(* (/ 0.5 (max y tiny)) da)"),
    InverseSqrt = "inverse-sqrt" => row(Same(1, FLOATS)).glsl(G::InverseSqrt)
        .derivative("(* (/ (* y -0.5) a) da)"),
    Exp = "exp" => row(Same(1, SINGLES)).glsl(G::Exp).derivative("(* y da)"),
    Exp2 = "exp2" => row(Same(1, SINGLES)).glsl(G::Exp2)
        .derivative("(* (* y 0.6931471805599453) da)"),
    Log = "log" => row(Same(1, SINGLES)).glsl(G::Log).derivative("(* (/ 1 a) da)"),
    Log2 = "log2" => row(Same(1, SINGLES)).glsl(G::Log2)
        .derivative("(* (/ 1.4426950408889634 a) da)"),
    Sin = "sin" => row(Same(1, SINGLES)).glsl(G::Sin).derivative("(* (cos a) da)"),
    Cos = "cos" => row(Same(1, SINGLES)).glsl(G::Cos).derivative("(* (negate (sin a)) da)"),
    Tan = "tan" => row(Same(1, SINGLES)).glsl(G::Tan).derivative("(* (+ 1 (* y y)) da)"),
    Asin = "asin" => row(Same(1, SINGLES)).glsl(G::Asin)
        .derivative("(* (inverse-sqrt (max (* (- 1 a) (+ 1 a)) tiny)) da)"),
    Acos = "acos" => row(Same(1, SINGLES)).glsl(G::Acos)
        .derivative("(* (negate (inverse-sqrt (max (* (- 1 a) (+ 1 a)) tiny))) da)"),
    Atan = "atan" => row(Same(1, SINGLES)).glsl(G::Atan).derivative("(* (/ 1 (+ 1 (* a a))) da)"),
    Sinh = "sinh" => row(Same(1, SINGLES)).glsl(G::Sinh).derivative("(* (cosh a) da)"),
    Cosh = "cosh" => row(Same(1, SINGLES)).glsl(G::Cosh).derivative("(* (sinh a) da)"),
    Tanh = "tanh" => row(Same(1, SINGLES)).glsl(G::Tanh).derivative("(* (- 1 (* y y)) da)"),
    Asinh = "asinh" => row(Same(1, SINGLES)).glsl(G::Asinh)
        .derivative("(* (inverse-sqrt (+ 1 (* a a))) da)"),
    Acosh = "acosh" => row(Same(1, SINGLES)).glsl(G::Acosh)
        .derivative("(* (inverse-sqrt (max (* (- a 1) (+ a 1)) tiny)) da)"),
    Atanh = "atanh" => row(Same(1, SINGLES)).glsl(G::Atanh)
        .derivative("(* (/ 1 (* (- 1 a) (+ 1 a))) da)"),
    Power = "power" => row(Same(2, SINGLES)).glsl(G::Pow).derivative(
            "(let base (select (equal a 0) (+ a tiny) a)
             (+ (* (* b (power base (- b 1))) da) (* (* y (log base)) db)))",
        ),
    Atan2 = "atan2" => row(Same(2, SINGLES)).glsl(G::Atan2)
        .derivative("(* (- (* b da) (* a db)) (/ 1 (max (+ (* a a) (* b b)) (* tiny tiny))))"),
    Fma = "fma" => row(Same(3, FLOATS)).contractible().glsl(G::Fma)
        .derivative("(+ (+ (* da b) (* a db)) dc)"),
    Mix = "mix" => row(Same(3, FLOATS)).glsl(G::FMix)
        .derivative("(+ (+ (* (- 1 c) da) (* c db)) (* (- b a) dc))"),
    Smoothstep = "smoothstep" => row(Same(3, FLOATS)).glsl(G::SmoothStep).derivative(
            "(let t (clamp (/ (- c a) (- b a)) 0 1)
             (* (/ (* (* t 6) (- 1 t)) (- b a)) (- (- dc da) (* t (- db da)))))",
        ),
    Sign = "sign" => row(Same(1, SIGNED)).by_kind(glsl(G::FSign), glsl(G::SSign), None).stepwise(),
    Norm = "norm" => row(Measure(1)).glsl(G::Length)
        .derivative("(dot (* a (/ 1 (+ y tiny))) da)"),
    Distance = "distance" => row(Measure(2)).glsl(G::Distance)
        .derivative("(dot (* (- a b) (/ 1 (+ y tiny))) (- da db))"),
    Normalize = "normalize" => row(Direction(1)).glsl(G::Normalize)
        .derivative("(* (- da (* y (dot y da))) (/ 1 (norm a)))"),
    Reflect = "reflect" => row(Direction(2)).glsl(G::Reflect)
        .derivative("(- da (* 2 (+ (* (+ (dot db a) (dot b da)) b) (* (dot b a) db))))"),
    FaceForward = "face-forward" => row(Direction(3)).glsl(G::FaceForward)
        .derivative("(select (less (dot c b) 0) da (negate da))"),
    Cross = "cross" => row(S::Cross).glsl(G::Cross).bilinear(),
    Refract = "refract" => row(S::Refract).glsl(G::Refract).derivative(
            "(let n (dot b a) (let dn (+ (dot db a) (dot b da))
             (let k (- 1 (* (* c c) (- 1 (* n n)))) (let root (sqrt (max k tiny))
             (let droot (/ (* c (- (* (* c n) dn) (* (- 1 (* n n)) dc))) root)
             (select (less k 0) 0
             (- (+ (* dc a) (* c da))
             (+ (* (+ (+ (* dc n) (* c dn)) droot) b) (* (+ (* c n) root) db)))))))))",
        ),
    WithSampler = "with-sampler" => row(S::WithSampler),
    Sample = "sample" => read(S::Sample(Lod::Implicit)).across_quad().core(ImageSampleImplicitLod),
    SampleBias = "sample-bias" => read(S::Sample(Lod::Bias)).across_quad()
        .core(ImageSampleImplicitLod),
    SampleLevel = "sample-level" => read(S::Sample(Lod::Level)).core(ImageSampleExplicitLod),
    SampleGrad = "sample-grad" => read(S::Sample(Lod::Grad)).core(ImageSampleExplicitLod),
    SampleCompare = "sample-compare" => read(Compare(Lod::Implicit)).across_quad()
        .core(ImageSampleDrefImplicitLod),
    SampleCompareBias = "sample-compare-bias" => read(Compare(Lod::Bias)).across_quad()
        .core(ImageSampleDrefImplicitLod),
    SampleCompareLevel = "sample-compare-level" => read(Compare(Lod::Level))
        .core(ImageSampleDrefExplicitLod),
    SampleCompareGrad = "sample-compare-grad" => read(Compare(Lod::Grad))
        .core(ImageSampleDrefExplicitLod),
    Gather = "gather" => read(S::Gather).core(ImageGather),
    GatherCompare = "gather-compare" => read(S::GatherCompare).core(ImageDrefGather),
    Fetch = "fetch" => read(S::Fetch).core(ImageFetch),
    FetchSample = "fetch-sample" => read(S::FetchSample).core(ImageFetch),
    FetchBuffer = "fetch-buffer" => read(S::FetchBuffer).core(ImageFetch),
    SubpassLoad = "subpass-load" => read(S::SubpassLoad).only(FRAGMENT)
        .uniformity(Uniformity::Varying).core(ImageRead),
    TextureSize = "texture-size" => row(S::TextureSize).core(ImageQuerySizeLod),
    TextureLevels = "texture-levels" => row(S::TextureLevels).core(ImageQueryLevels),
    TextureSamples = "texture-samples" => row(S::TextureSamples).core(ImageQuerySamples),
    TextureQueryLod = "texture-query-lod" => row(S::TextureQueryLod).across_quad()
        .core(ImageQueryLod),
    ImageLoad = "image-load" => read(S::ImageLoad).uniformity(Uniformity::Memory).core(ImageRead),
    ImageStore = "image-store" => write(S::ImageStore).core(ImageWrite),
    ImageSize = "image-size" => row(S::ImageSize).core(ImageQuerySize),
    ImageSamples = "image-samples" => row(S::ImageSamples).core(ImageQuerySamples),
    TexelPointer = "texel-pointer" => row(S::TexelPointer).core(ImageTexelPointer),
    AtomicAdd = "atomic-add" => atomic(Update)
        .by_kind(core(AtomicFAddEXT), core(AtomicIAdd), core(AtomicIAdd)),
    AtomicSubtract = "atomic-subtract" => atomic(Update)
        .by_kind(None, core(AtomicISub), core(AtomicISub)),
    AtomicMin = "atomic-min" => atomic(Update)
        .by_kind(core(AtomicFMinEXT), core(AtomicSMin), core(AtomicUMin)),
    AtomicMax = "atomic-max" => atomic(Update)
        .by_kind(core(AtomicFMaxEXT), core(AtomicSMax), core(AtomicUMax)),
    AtomicAnd = "atomic-and" => atomic(Bitwise).core(AtomicAnd),
    AtomicOr = "atomic-or" => atomic(Bitwise).core(AtomicOr),
    AtomicXor = "atomic-xor" => atomic(Bitwise).core(AtomicXor),
    AtomicExchange = "atomic-exchange" => atomic(Update).core(AtomicExchange),
    AtomicCompareExchange = "atomic-compare-exchange" =>
        atomic(CompareExchange).core(AtomicCompareExchange),
    AtomicLoad = "atomic-load" => atomic(Atomic::Load).core(AtomicLoad),
    AtomicStore = "atomic-store" => atomic(Atomic::Store).core(AtomicStore),
    WorkgroupUniformLoad = "workgroup-uniform-load" => write(S::SharedLoad).only(WORKGROUPS)
        .by(Team::Workgroup).uniformity(Uniformity::Agreed),

    SubgroupAll = "subgroup-all" => reduction(S::Vote).core(GroupNonUniformAll),
    SubgroupAny = "subgroup-any" => reduction(S::Vote).core(GroupNonUniformAny),
    SubgroupBallot = "subgroup-ballot" => reduction(S::Ballot).core(GroupNonUniformBallot),
    SubgroupBroadcastFirst = "subgroup-broadcast-first" => reduction(Across(WORDS))
        .core(GroupNonUniformBroadcastFirst),
    SubgroupShuffle = "subgroup-shuffle" => subgroup(S::Shuffle).core(GroupNonUniformShuffle),
    SubgroupAdd = "subgroup-add" => reduction(Across(WORDS)).by_kind(FLOAT_SUM, SUM, SUM),
    SubgroupMultiply = "subgroup-multiply" => reduction(Across(WORDS))
        .by_kind(FLOAT_PRODUCT, PRODUCT, PRODUCT),
    SubgroupMin = "subgroup-min" => reduction(Across(WORDS))
        .by_kind(core(GroupNonUniformFMin), core(GroupNonUniformSMin), core(GroupNonUniformUMin)),
    SubgroupMax = "subgroup-max" => reduction(Across(WORDS))
        .by_kind(core(GroupNonUniformFMax), core(GroupNonUniformSMax), core(GroupNonUniformUMax)),
    SubgroupAnd = "subgroup-and" => reduction(Across(INTEGER_WORDS))
        .core(GroupNonUniformBitwiseAnd),
    SubgroupOr = "subgroup-or" => reduction(Across(INTEGER_WORDS))
        .core(GroupNonUniformBitwiseOr),
    SubgroupXor = "subgroup-xor" => reduction(Across(INTEGER_WORDS))
        .core(GroupNonUniformBitwiseXor),
    SubgroupInclusiveAdd = "subgroup-inclusive-add" => subgroup(Across(WORDS))
        .by_kind(FLOAT_SUM, SUM, SUM),
    SubgroupExclusiveAdd = "subgroup-exclusive-add" => subgroup(Across(WORDS))
        .by_kind(FLOAT_SUM, SUM, SUM),
    SubgroupInclusiveMultiply = "subgroup-inclusive-multiply" => subgroup(Across(WORDS))
        .by_kind(FLOAT_PRODUCT, PRODUCT, PRODUCT),
    SubgroupExclusiveMultiply = "subgroup-exclusive-multiply" => subgroup(Across(WORDS))
        .by_kind(FLOAT_PRODUCT, PRODUCT, PRODUCT),

    QuadBroadcast = "quad-broadcast" => subgroup(S::QuadBroadcast)
        .core(GroupNonUniformQuadBroadcast),
    QuadSwapHorizontal = "quad-swap-horizontal" => subgroup(Across(WORDS))
        .core(GroupNonUniformQuadSwap),
    QuadSwapVertical = "quad-swap-vertical" => subgroup(Across(WORDS))
        .core(GroupNonUniformQuadSwap),
    QuadSwapDiagonal = "quad-swap-diagonal" => subgroup(Across(WORDS))
        .core(GroupNonUniformQuadSwap),

    Barrier = "barrier" => write(Nothing).only(WORKGROUPS).by(Team::Workgroup)
        .core(ControlBarrier),
    MemoryBarrier = "memory-barrier" => write(Nothing).core(MemoryBarrier),
    MemoryBarrierBuffer = "memory-barrier-buffer" => write(Nothing).core(MemoryBarrier),
    MemoryBarrierImage = "memory-barrier-image" => write(Nothing).core(MemoryBarrier),
    MemoryBarrierShared = "memory-barrier-shared" => write(Nothing).only(WORKGROUPS)
        .core(MemoryBarrier),
    GroupMemoryBarrier = "group-memory-barrier" => write(Nothing).only(WORKGROUPS)
        .core(MemoryBarrier),
    Dfdx = "dfdx" => row(Same(1, SINGLES)).across_quad().core(DPdx),
    Dfdy = "dfdy" => row(Same(1, SINGLES)).across_quad().core(DPdy),
    Fwidth = "fwidth" => row(Same(1, SINGLES)).across_quad().core(Fwidth),
    DfdxFine = "dfdx-fine" => row(Same(1, SINGLES)).across_quad().core(DPdxFine),
    DfdyFine = "dfdy-fine" => row(Same(1, SINGLES)).across_quad().core(DPdyFine),
    FwidthFine = "fwidth-fine" => row(Same(1, SINGLES)).across_quad().core(FwidthFine),
    DfdxCoarse = "dfdx-coarse" => row(Same(1, SINGLES)).across_quad().core(DPdxCoarse),
    DfdyCoarse = "dfdy-coarse" => row(Same(1, SINGLES)).across_quad().core(DPdyCoarse),
    FwidthCoarse = "fwidth-coarse" => row(Same(1, SINGLES)).across_quad().core(FwidthCoarse),
    Equal = "equal" => row(Test(2, ANY))
        .by_kind(core(FOrdEqual), core(IEqual), core(IEqual))
        .of_booleans(LogicalEqual).stepwise(),
    NotEqual = "not-equal" => row(Test(2, ANY))
        .by_kind(core(FUnordNotEqual), core(INotEqual), core(INotEqual))
        .of_booleans(LogicalNotEqual).stepwise(),
    Less = "less" => row(Test(2, NUMBERS))
        .by_kind(core(FOrdLessThan), core(SLessThan), core(ULessThan)).stepwise(),
    LessEqual = "less-equal" => row(Test(2, NUMBERS))
        .by_kind(core(FOrdLessThanEqual), core(SLessThanEqual), core(ULessThanEqual)).stepwise(),
    Greater = "greater" => row(Test(2, NUMBERS))
        .by_kind(core(FOrdGreaterThan), core(SGreaterThan), core(UGreaterThan)).stepwise(),
    GreaterEqual = "greater-equal" => row(Test(2, NUMBERS))
        .by_kind(core(FOrdGreaterThanEqual), core(SGreaterThanEqual), core(UGreaterThanEqual))
        .stepwise(),
    All = "all" => row(Quantifier).core(All),
    Any = "any" => row(Quantifier).core(Any),
    And = "and" => row(Same(2, BOOLEANS)).core(LogicalAnd),
    Or = "or" => row(Same(2, BOOLEANS)).core(LogicalOr),
    Not = "not" => row(Same(1, BOOLEANS)).core(LogicalNot),
    Logand = "logand" => row(Same(2, INTEGERS)).core(BitwiseAnd),
    Logior = "logior" => row(Same(2, INTEGERS)).core(BitwiseOr),
    Logxor = "logxor" => row(Same(2, INTEGERS)).core(BitwiseXor),
    Lognot = "lognot" => row(Same(1, INTEGERS)).core(Not),
    ShiftLeft = "shift-left" => row(Same(2, INTEGERS)).core(ShiftLeftLogical),
    ShiftRight = "shift-right" => row(Same(2, INTEGERS))
        .by_kind(None, core(ShiftRightArithmetic), core(ShiftRightLogical)),
    BitCount = "bit-count" => row(Same(1, INTEGER_WORDS)).core(BitCount),
    FindMsb = "find-msb" => row(Same(1, INTEGER_WORDS))
        .by_kind(None, glsl(G::FindSMsb), glsl(G::FindUMsb)),
    FindLsb = "find-lsb" => row(Same(1, INTEGER_WORDS)).glsl(G::FindILsb),
    BitReverse = "bit-reverse" => row(Same(1, INTEGER_WORDS)).core(BitReverse),
    AddCarry = "add-carry" => row(Extended(UNSIGNED)).core(IAddCarry),
    SubtractBorrow = "subtract-borrow" => row(Extended(UNSIGNED)).core(ISubBorrow),
    MultiplyExtended = "multiply-extended" => row(Extended(INTEGER_WORDS))
        .by_kind(None, core(SMulExtended), core(UMulExtended)),
    Frexp = "frexp" => row(S::Frexp).glsl(G::FrexpStruct)
        .derivative("(with-first y (* (/ (first y) (select (equal a 0) 1 a)) da))"),
    IsNan = "is-nan" => row(Test(1, FLOATS)).core(IsNan).stepwise(),
    IsInf = "is-inf" => row(Test(1, FLOATS)).core(IsInf).stepwise(),
    PackUnorm4x8 = "pack-unorm-4x8" => row(Pack(4)).glsl(G::PackUnorm4x8),
    PackSnorm4x8 = "pack-snorm-4x8" => row(Pack(4)).glsl(G::PackSnorm4x8),
    PackUnorm2x16 = "pack-unorm-2x16" => row(Pack(2)).glsl(G::PackUnorm2x16),
    PackSnorm2x16 = "pack-snorm-2x16" => row(Pack(2)).glsl(G::PackSnorm2x16),
    PackHalf2x16 = "pack-half-2x16" => row(Pack(2)).glsl(G::PackHalf2x16),
    UnpackUnorm4x8 = "unpack-unorm-4x8" => row(Unpack(4)).glsl(G::UnpackUnorm4x8),
    UnpackSnorm4x8 = "unpack-snorm-4x8" => row(Unpack(4)).glsl(G::UnpackSnorm4x8),
    UnpackUnorm2x16 = "unpack-unorm-2x16" => row(Unpack(2)).glsl(G::UnpackUnorm2x16),
    UnpackSnorm2x16 = "unpack-snorm-2x16" => row(Unpack(2)).glsl(G::UnpackSnorm2x16),
    UnpackHalf2x16 = "unpack-half-2x16" => row(Unpack(2)).glsl(G::UnpackHalf2x16),
    InterpolateAtCentroid = "interpolate-at-centroid" =>
        interpolate(None).glsl(G::InterpolateAtCentroid),
    InterpolateAtSample = "interpolate-at-sample" =>
        interpolate(Some(Type::INT)).glsl(G::InterpolateAtSample),
    InterpolateAtOffset = "interpolate-at-offset" =>
        interpolate(Some(VEC2)).glsl(G::InterpolateAtOffset),
    Select = "select" => row(S::Select).core(Select).linear(),
    Construct = "construct" => row(S::Construct).core(CompositeConstruct).linear(),
    Splat = "splat" => row(S::Splat).core(CompositeConstruct).linear(),
    Extract = "extract" => row(S::Extract).core(CompositeExtract).linear(),
    Insert = "insert" => row(S::Insert).core(CompositeInsert).linear(),
    Swizzle = "swizzle" => row(S::Swizzle).core(VectorShuffle).linear(),
    ExtractDynamic = "extract-dynamic" => row(S::ExtractDynamic).core(VectorExtractDynamic)
        .linear(),
    InsertDynamic = "insert-dynamic" => row(S::InsertDynamic).core(VectorInsertDynamic).linear(),
    Convert = "convert" => row(S::Convert).contractible().linear(),
    Bitcast = "bitcast" => row(S::Bitcast).core(Bitcast),
    Var = "var" => row(S::Var).core(Variable),
    Load = "load" => read(S::Load).uniformity(Uniformity::Memory).core(Load),
    Store = "store" => write(S::Store).core(Store),
    Access = "access" => row(S::Access).core(AccessChain),
    ArrayLength = "array-length" => row(S::ArrayLength).core(ArrayLength),
    FromAddress = "from-address" => row(S::FromAddress).core(Bitcast),
    Call = "call" => write(S::Call).core(FunctionCall),
    External = "external" => write(S::External).uniformity(Uniformity::Varying),
    ExternalUniform = "external-uniform" => write(S::External),
    ExternalQuad = "external-quad" => write(S::External).across_quad(),
    ExternalWorkgroup = "external-workgroup" => write(S::External).only(&[Stage::Compute])
        .by(Team::Workgroup),
    Discard = "discard" => write(Nothing).only(FRAGMENT).core(DemoteToHelperInvocation),
    EmitVertex = "emit-vertex" => write(Nothing).only(GEOMETRY).core(EmitVertex),
    EndPrimitive = "end-primitive" => write(Nothing).only(GEOMETRY).core(EndPrimitive),
    SetMeshCounts = "set-mesh-counts" => write(S::MeshCounts).only(&[Stage::Mesh])
        .by(Team::Workgroup).core(SetMeshOutputsEXT),

    StartQuery = "start-query" => query(S::StartQuery).core(RayQueryInitializeKHR),
    AdvanceQuery = "advance-query" => query(S::AdvanceQuery).core(RayQueryProceedKHR),
    ConfirmHit = "confirm-hit" => query(S::ConfirmHit).core(RayQueryConfirmIntersectionKHR),
    GenerateHit = "generate-hit" => query(S::GenerateHit).core(RayQueryGenerateIntersectionKHR),
    Candidate = "candidate" => read(S::HitPart).uniformity(Uniformity::Varying),
    Committed = "committed" => read(S::HitPart).uniformity(Uniformity::Varying),
    TraceRay = "trace-ray" => write(S::TraceRay).only(TRACING).uniformity(Uniformity::Varying)
        .core(TraceRayKHR),
    CallShader = "call-shader" => write(S::CallShader).only(TRACING)
        .uniformity(Uniformity::Varying).core(ExecuteCallableKHR),
    ReportHit = "report-hit" => write(S::ReportHit).only(&[Stage::Intersection])
        .uniformity(Uniformity::Varying).core(ReportIntersectionKHR),

    Debugging = "debugging" => row(S::Debugging),
    Print = "print" => write(S::Message),
    Fail = "fail" => write(S::Message),

    Vary = "vary" => row(S::Marker(1)).linear(),
    Tangent = "tangent" => row(S::Marker(3)),
    Detach = "detach" => row(S::Marker(1)).stepwise(),
    Chain = "chain" => row(S::Marker(3)).derivative("(+ da (along c db))"),

    If = "if" => control(S::If),
    Loop = "loop" => control(S::Loop),
    Switch = "switch" => control(S::Switch),
    ExitIf = "exit-if" => control(Exit),
    ExitLoop = "exit-loop" => control(Exit),
    ExitSwitch = "exit-switch" => control(Exit),
    Continue = "continue" => control(Jump),
    NextIteration = "next-iteration" => control(Jump),
    BreakIf = "break-if" => control(S::BreakIf),
    Return = "return" => control(Exit),
    Unreachable = "unreachable" => control(Jump),
}

impl Op {
    /// Returns the operand and result types that the operation accepts.
    pub fn signature(self) -> S {
        ROWS[self as usize].signature
    }

    /// Returns whether this is a plain operation, a construct with blocks, or a terminator.
    pub fn kind(self) -> OpKind {
        match self.signature() {
            S::If | S::Loop | S::Switch => OpKind::Construct,
            Exit | Jump | S::BreakIf => OpKind::Terminator,
            _ => OpKind::Instruction,
        }
    }

    /// Returns whether the operation ends a block.
    pub fn is_terminator(self) -> bool {
        self.kind() == OpKind::Terminator
    }

    /// Returns whether the operation is an atomic access to memory.
    pub fn is_atomic(self) -> bool {
        matches!(self.signature(), S::Atomic(_))
    }

    /// Returns the operation's side effect.
    pub fn effect(self) -> Effect {
        ROWS[self as usize].effect
    }

    /// Returns the stages in which the operation is allowed.
    pub fn stages(self) -> &'static [Stage] {
        ROWS[self as usize].stages
    }

    /// Returns how the result varies between invocations, and whether they must compute it
    /// together.
    pub fn uniformity(self) -> Uniformity {
        ROWS[self as usize].uniformity
    }

    /// Returns the invocations that must execute the operation together, if it is collective.
    pub fn team(self) -> Option<Team> {
        ROWS[self as usize].team
    }

    /// Returns whether a driver may fuse this operation with another, unless the instruction is
    /// exact.
    pub fn contractible(self) -> bool {
        ROWS[self as usize].contractible
    }

    /// Returns the rule for the derivative of the operation's result.
    pub fn derivative(self) -> Derivative {
        ROWS[self as usize].derivative
    }

    /// Returns the SPIR-V instruction for operands of type `scalar`, or `None` if it takes more
    /// than one.
    pub fn opcode(self, scalar: Scalar) -> Option<Opcode> {
        let row = &ROWS[self as usize];
        match scalar.kind() {
            ScalarKind::Float => row.of_floats,
            ScalarKind::Signed => row.of_ints,
            ScalarKind::Unsigned => row.of_uints,
            ScalarKind::Bool => row.of_booleans,
        }
    }
}
