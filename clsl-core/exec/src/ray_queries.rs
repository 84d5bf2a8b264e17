//! Runs ray queries against a [`Scene`]. A query's state is in the cells of its variable.

use std::ops::Range;

use base::arena::Handle;
use ir::meaning::{Bits, Cell};
use ir::{Global, HitPart, Op, ray_flags};

use super::Error;
use super::code::{UNSET, Whole};
use super::lane::Context;
use super::scene::{self, Scene};

/// The operands of `:start-query` after the first, the next triangle to test, and two hits.
const SCENE: usize = 0;
const FLAGS: usize = 1;
const MASK: usize = 2;
const ORIGIN: usize = 3;
const FROM: usize = 6;
const DIRECTION: usize = 7;
const TO: usize = 10;
const NEXT: Range<usize> = 11..14;
const CANDIDATE: Range<usize> = 14..22;
const COMMITTED: Range<usize> = 22..30;

/// How many cells a query takes.
pub(super) const CELLS: u32 = COMMITTED.end as u32;

/// Runs `whole`, whose first operand is the query itself. The second, for a part of a hit, is its
/// position among [`HitPart::ALL`].
pub(super) fn run(context: &Context, whole: &Whole, cells: &mut [Bits]) -> Result<(), Error> {
    let given: Vec<_> =
        whole.operands[1..].iter().flat_map(|it| &cells[it.range()]).copied().collect();
    let mut query = Query(&mut cells[whole.operands[0].range()]);
    if whole.op == Op::StartQuery {
        return query.start(&given);
    }
    if query.0[SCENE] == UNSET {
        return Err(Error::undefined("the ray query has not been started"));
    }
    let global: &Global = &context.module.globals[Handle::new(query.0[SCENE] as usize)];
    let place = global.options.group.zip(global.options.binding);
    let scene = place.and_then(|it| context.scenes.get(&it));
    let scene = scene.ok_or_else(|| Error::given(format!("{} was given no scene", global.name)))?;
    let answer = match whole.op {
        Op::AdvanceQuery => vec![query.advance(scene).into()],
        Op::ConfirmHit if query.0[CANDIDATE.start] != 0 => {
            query.commit();
            Vec::new()
        }
        Op::Candidate => part(scene, &query.0[CANDIDATE], HitPart::ALL[given[0] as usize])?,
        Op::Committed => part(scene, &query.0[COMMITTED], HitPart::ALL[given[0] as usize])?,
        op => return Err(Error::undefined(format!("the ray query has no candidate for {op}"))),
    };
    cells[whole.result.range()].copy_from_slice(&answer);
    Ok(())
}

struct Query<'c>(&'c mut [Bits]);

impl Query<'_> {
    fn float(&self, at: usize) -> f32 {
        f32::from_bits(self.0[at] as u32)
    }

    fn vector(&self, at: usize) -> scene::Vector {
        scene::widen([0, 1, 2].map(|axis| self.float(at + axis)))
    }

    fn has(&self, flag: u32) -> bool {
        self.0[FLAGS] as u32 & flag != 0
    }

    fn start(&mut self, ray: &[Bits]) -> Result<(), Error> {
        self.0.fill(0);
        self.0[..NEXT.start].copy_from_slice(ray);
        let is_finite = (ORIGIN..TO).all(|at| self.float(at).is_finite());
        match is_finite && (0.0..=self.float(TO)).contains(&self.float(FROM)) {
            true => Ok(()),
            false => {
                Err(Error::undefined("the ray is not finite, or its distances are out of order"))
            }
        }
    }

    /// Makes the candidate the nearest hit.
    fn commit(&mut self) {
        self.0.copy_within(CANDIDATE, COMMITTED.start);
        self.0[TO] = self.0[CANDIDATE.start + 1];
        if self.has(ray_flags::FIRST_HIT) {
            self.0[NEXT.start] = u32::MAX.into();
        }
    }

    /// Goes on to the next candidate, and says whether there is one.
    fn advance(&mut self, scene: &Scene) -> bool {
        self.0[CANDIDATE].fill(0);
        while let Some(instance) = scene.instances.get(self.0[NEXT.start] as usize) {
            let [index, geometry, first] = [0, 1, 2].map(|it| self.0[NEXT.start + it] as usize);
            let is_seen = self.0[MASK] as u8 & instance.mask != 0;
            let Some(own) = instance.geometries.get(geometry).filter(|_| is_seen) else {
                self.0[NEXT].copy_from_slice(&[index as Bits + 1, 0, 0]);
                continue;
            };
            let inverse = instance.inverse();
            let origin = scene::transform(&inverse, self.vector(ORIGIN), 1.0);
            let direction = scene::transform(&inverse, self.vector(DIRECTION), 0.0);
            let found =
                own.triangles.iter().enumerate().skip(first).find_map(|(primitive, &triangle)| {
                    let hit = scene::crossing(origin, direction, triangle)?;
                    let culled =
                        if hit.is_front { ray_flags::CULL_FRONT } else { ray_flags::CULL_BACK };
                    let is_on_ray =
                        self.float(FROM) < hit.distance && hit.distance < self.float(TO);
                    (is_on_ray && !self.has(culled)).then_some((primitive, hit))
                });
            let Some((primitive, hit)) = found else {
                self.0[NEXT].copy_from_slice(&[index as Bits, geometry as Bits + 1, 0]);
                continue;
            };
            self.0[NEXT.end - 1] = primitive as Bits + 1;
            let ([u, v], [primitive, geometry, index]) = (
                hit.barycentrics.map(Cell::bits),
                [primitive, geometry, index].map(|it| it as Bits),
            );
            self.0[CANDIDATE].copy_from_slice(&[
                1,
                hit.distance.bits(),
                primitive,
                geometry,
                index,
                u,
                v,
                hit.is_front.into(),
            ]);
            if self.has(ray_flags::NOT_OPAQUE) || !(own.is_opaque || self.has(ray_flags::OPAQUE)) {
                return true;
            }
            self.commit();
            self.0[CANDIDATE].fill(0);
        }
        false
    }
}

/// The cells of one `part` of `hit`.
fn part(scene: &Scene, hit: &[Bits], part: HitPart) -> Result<Vec<Bits>, Error> {
    let &[kind, distance, primitive, geometry, instance, u, v, is_front] = hit else {
        unreachable!("a hit has eight cells")
    };
    let own = || &scene.instances[instance as usize];
    Ok(match part {
        HitPart::Kind => vec![kind],
        _ if kind == 0 => {
            return Err(Error::undefined(format!("there is no hit to have a {part}")));
        }
        HitPart::Distance => vec![distance],
        HitPart::Primitive => vec![primitive],
        HitPart::Geometry => vec![geometry],
        HitPart::Instance => vec![instance],
        HitPart::CustomData => vec![(own().custom_data & 0xff_ffff).into()],
        HitPart::Barycentrics => vec![u, v],
        HitPart::ObjectToWorld => {
            own().transform.as_flattened().iter().map(|it| it.bits()).collect()
        }
        HitPart::WorldToObject => {
            own().inverse().as_flattened().iter().map(|&it| (it as f32).bits()).collect()
        }
        HitPart::FrontFacing => vec![is_front],
    })
}
