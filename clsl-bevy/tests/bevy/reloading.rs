//! Saves a shader while a game runs.

use std::fs::{self, File};
use std::time::SystemTime;

use bevy::prelude::*;
use clsl_bevy::{ClslPlugin, ClslProgram};

use crate::game::{Game, front_view};
use crate::log;

clsl_bevy::clsl! { (include "tests/bevy/reloaded.clsl") }

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/bevy/reloaded.clsl");
const BUILT: &str = include_str!("reloaded.clsl");

/// Puts the file back, with its time, so that Cargo sees no edit.
struct Restore(SystemTime);

impl Drop for Restore {
    fn drop(&mut self) {
        fs::write(PATH, BUILT).unwrap();
        File::options().write(true).open(PATH).unwrap().set_modified(self.0).unwrap();
    }
}

/// Saves the material with other clauses, all at once as an editor does.
fn save(clauses: &str) {
    let text = BUILT.replace("(:surface () (surface :base-color *dye*))", clauses);
    fs::write(format!("{PATH}.new"), text).unwrap();
    fs::rename(format!("{PATH}.new"), PATH).unwrap();
}

fn save_and_wait(game: &mut Game, clauses: &str) {
    let before = Edited::program();
    save(clauses);
    game.until("the edit", |_| !std::ptr::eq(before, Edited::program()));
}

#[test]
fn saving_changes_the_picture_and_a_mistake_leaves_the_last_good_one() {
    let _restore = Restore(fs::metadata(PATH).unwrap().modified().unwrap());
    let game = &mut Game::new(ClslPlugin::<Edited>::default());
    let dye = Color::linear_rgb(0.8, 0.4, 0.2);
    game.mesh(Rectangle::new(2.0, 2.0), Edited { dye, unlit: true, ..default() }, ());
    // With a prepass, a discard shows in the depth too: the card behind is seen through it.
    game.exact_camera((front_view(), bevy::core_pipeline::prepass::DepthPrepass));
    let behind = Edited { dye: Color::WHITE, unlit: true, ..default() };
    game.mesh(Rectangle::new(2.0, 2.0), behind, Transform::from_xyz(0.0, 0.0, -1.0));
    game.picture().assert_is(|_| vec3(0.8, 0.4, 0.2));

    // It now displaces, discards, and asks for inputs that it did not.
    save_and_wait(
        game,
        "(:displace (position) (* position (vec3 1 1/2 1)))
         (:surface (uv world-position)
           (when (and (< (x uv) 1/2) (> (z world-position) -1/2)) (discard))
           (surface :base-color (bgra *dye*)))",
    );
    let edited = |at: Vec2| match at {
        _ if (at.y - 0.5).abs() > 0.25 => Vec3::ZERO,
        _ if at.x < 0.5 => Vec3::ONE,
        _ => vec3(0.2, 0.4, 0.8),
    };
    game.picture().assert_is(edited);

    for (clauses, message) in [
        ("(:surface () (surface :base-color *die*))", "*DIE*"),
        (
            "(:surface () (surface :roughness *more*))) (progn (define-uniform *more* :float)",
            "the uniform *MORE* is new",
        ),
    ] {
        let is_logged = log::expect(message);
        save(clauses);
        game.until("the message", |_| is_logged());
        game.picture().assert_is(edited);
    }

    save_and_wait(game, "(:surface () (surface :base-color (* 1/2 *dye*)))");
    game.picture().assert_is(|_| vec3(0.4, 0.2, 0.1));
}
