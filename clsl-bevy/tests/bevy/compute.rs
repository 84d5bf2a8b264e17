//! Compute programs, against the same sums in Rust.

use std::sync::mpsc::channel;

use bevy::asset::RenderAssetUsages;
use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat, TextureUsages};
use bevy::render::storage::ShaderBuffer;
use clsl_bevy::{Buffer, ClslPlugin, ComputeCommands, DispatchEveryFrame};

use crate::game::Game;
use crate::log;

clsl_bevy::clsl! {
    (define-struct particle (at :vec3) (velocity :vec3) (steps :uint))
    (define-struct tally (total :uint) (each (:array :uint)))

    (define-shader advance (:compute :workgroup-size (64))
        (&uniform (seconds :float) (gravity :vec3 :group :frame)
                  (particles (:array particle) :storage :read-write))
      (with-slots (at velocity steps) (aref particles (x (global-invocation-id)))
        (incf velocity (* seconds gravity))
        (incf at (* seconds velocity))
        (incf steps)))
    (define-program simulate :compute advance)

    (define-shader count-steps (:compute :workgroup-size (64))
        (&uniform (particles (:array particle) :storage :read) (tally tally :storage :read-write))
      (let* ((i (x (global-invocation-id))) (steps (particle-steps (aref particles i))))
        (setf (aref (tally-each tally) i) steps)
        (atomic-incf (tally-total tally) steps)))
    (define-program census :compute count-steps)

    (define-shader copy-number (:compute :workgroup-size (1))
        (&uniform (from :uint :storage :read) (to :uint :storage :read-write))
      (incf to from))
    (define-program add-number :compute copy-number)

    (define-shader fill (:compute :workgroup-size (8 8))
        (&uniform (canvas :uimage2d :format :r32-uint :access :write))
      (let ((at (xy (global-invocation-id))))
        (image-store canvas (int at) (uvec4 (+ (x at) (* 1000 (y at)))))))
    (define-program paint :compute fill)
}

/// Runs `system` with the buffers' assets, and gives what it returns.
fn with_commands<T: 'static>(
    game: &mut Game,
    mut system: impl FnMut(&mut Commands, &mut Assets<ShaderBuffer>) -> T + Send + Sync + 'static,
) -> T {
    let system = move |mut commands: Commands, mut assets: ResMut<Assets<ShaderBuffer>>| {
        Some(system(&mut commands, &mut assets))
    };
    let result: Result<Option<T>, _> = game.app.world_mut().run_system_once(system);
    result.unwrap().unwrap()
}

fn receive<T>(game: &mut Game, from: &std::sync::mpsc::Receiver<T>) -> T {
    let mut value = None;
    game.until("a buffer", |_| {
        value = from.try_recv().ok();
        value.is_some()
    });
    value.unwrap()
}

const GRAVITY: Vec3 = vec3(0.0, -8.0, 2.0);

fn start() -> Vec<Particle> {
    let particle =
        |n| Particle { at: Vec3::splat(n as f32), velocity: Vec3::X * n as f32, steps: n };
    (0..100).map(particle).collect()
}

/// Every number here is a small multiple of a power of two, so the sums are exact.
fn advanced(particle: &Particle, seconds: f32) -> Particle {
    let velocity = particle.velocity + seconds * GRAVITY;
    Particle { at: particle.at + seconds * velocity, velocity, steps: particle.steps + 1 }
}

#[test]
fn dispatches_writes_and_reads_happen_in_order_from_the_first_frame() {
    let game =
        &mut Game::threaded((ClslPlugin::<Simulate>::default(), ClslPlugin::<Census>::default()));
    let ((states, state), (tallies, tally)) = (channel(), channel());
    with_commands(game, move |commands, assets| {
        let particles = Buffer::from_slice(assets, &start());
        let step = |seconds| Simulate { seconds, gravity: GRAVITY, particles: particles.clone() };
        let read = |commands: &mut Commands| {
            let states = states.clone();
            particles.read(commands, move |In(all): In<Vec<Particle>>| states.send(all).unwrap());
        };
        commands.dispatch(step(0.5), [100, 1, 1]);
        read(commands);
        particles.write(commands, &[Particle::default(); 2]);
        commands.dispatch(step(0.25), [100, 1, 1]);
        read(commands);

        let tally = Buffer::with_tail(assets, &Tally { total: 7 }, &[0; 100]);
        commands
            .dispatch(Census { particles: particles.clone(), tally: tally.clone() }, [100, 1, 1]);
        let tallies = tallies.clone();
        tally.read_with_tail(commands, move |In(it): In<(Tally, Vec<u32>)>| {
            tallies.send(it).unwrap()
        });
    });

    let mut expected: Vec<_> = start().iter().map(|it| advanced(it, 0.5)).collect();
    assert_eq!(receive(game, &state), expected);
    expected[..2].fill(Particle::default());
    expected.iter_mut().for_each(|it| *it = advanced(it, 0.25));
    assert_eq!(receive(game, &state), expected);
    let steps: Vec<_> = expected.iter().map(|it| it.steps).collect();
    assert_eq!(receive(game, &tally), (Tally { total: 7 + steps.iter().sum::<u32>() }, steps));
}

fn number_in(game: &mut Game, buffer: &Buffer<u32>) -> u32 {
    let (buffer, (numbers, number)) = (buffer.clone(), channel());
    with_commands(game, move |commands, _| {
        let numbers = numbers.clone();
        buffer.read(commands, move |In(it): In<u32>| numbers.send(it).unwrap());
    });
    receive(game, &number)
}

#[test]
fn a_program_on_an_entity_runs_once_in_each_frame_and_another_fills_an_image() {
    let game = &mut Game::new((ClslPlugin::<AddNumber>::default(), ClslPlugin::<Paint>::default()));
    let [from, to] =
        with_commands(game, |_, assets| [3, 0].map(|it| Buffer::<u32>::new(assets, &it)));
    let adder = game.spawn((AddNumber { from, to: to.clone() }, DispatchEveryFrame(UVec3::ONE)));
    game.until("the first dispatch", |game| number_in(game, &to) > 0);
    game.app.world_mut().entity_mut(adder).remove::<DispatchEveryFrame>();
    let before = number_in(game, &to);
    game.app.world_mut().entity_mut(adder).insert(DispatchEveryFrame(UVec3::ONE));
    (0..5).for_each(|_| game.app.update());
    game.clear();
    assert_eq!(number_in(game, &to), before + 15);

    let (size, usage) =
        (Extent3d { width: 64, height: 5, ..default() }, RenderAssetUsages::default());
    let mut image =
        Image::new_fill(size, TextureDimension::D2, &[0; 4], TextureFormat::R32Uint, usage);
    image.texture_descriptor.usage |= TextureUsages::STORAGE_BINDING | TextureUsages::COPY_SRC;
    let canvas: Handle<Image> = game.add(image);
    game.app.world_mut().commands().dispatch(Paint { canvas: canvas.clone() }, [64, 5, 1]);
    game.app.world_mut().flush();
    // A read comes after the dispatch.
    number_in(game, &to);
    let expected = (0..5u32).flat_map(|y| (0..64).flat_map(move |x| (x + 1000 * y).to_le_bytes()));
    assert_eq!(game.bytes_of(canvas), expected.collect::<Vec<_>>());
}

#[test]
fn a_step_that_can_not_run_is_logged_and_holds_up_no_other() {
    let game = &mut Game::new((
        ClslPlugin::<AddNumber>::default(),
        ClslPlugin::<Paint>::default(),
        ClslPlugin::<Simulate>::default(),
    ));
    let messages = [
        "from of add-number has no buffer",
        "to and from of add-number are the same",
        "add-number was dispatched with [4294967295, 1, 1] workgroups",
        "canvas of paint is declared with a type or a format that can't be a Rgba8UnormSrgb image",
        "particles of simulate is empty",
        "64 bytes can't be written to a buffer of 32",
        "census needs its ClslPlugin",
    ];
    let logged = messages.map(log::expect);
    let to = with_commands(game, |commands, assets| {
        let [from, to] = [3, 1].map(|it| Buffer::<u32>::new(assets, &it));
        let add = |from: &Buffer<u32>| AddNumber { from: from.clone(), to: to.clone() };
        commands.dispatch(add(&default()), UVec3::ONE);
        commands.dispatch(add(&to), UVec3::ONE);
        commands.dispatch(add(&from), [u32::MAX, 1, 1]);
        commands.dispatch(Paint::default(), UVec3::ONE);
        commands.dispatch(
            Simulate { particles: Buffer::with_length(assets, 0), ..default() },
            UVec3::ONE,
        );
        Buffer::<[Particle]>::with_length(assets, 1).write(commands, &[Particle::default(); 2]);
        commands.dispatch(Census::default(), UVec3::ONE);
        commands.dispatch(add(&from), UVec3::ONE);
        to
    });
    assert_eq!(number_in(game, &to), 4);
    for (message, is_logged) in messages.iter().zip(logged) {
        assert!(is_logged(), "nothing said that {message}");
    }
}
