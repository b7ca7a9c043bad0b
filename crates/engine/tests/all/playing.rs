//! The engine's choice of move. No test inside the crate may search, or all of it is compiled twice.

use virants_engine::{Engine, Limit, Resources, unwatched};
use virants_virus::{Board, Color, Game, Rules};

#[test]
fn a_lost_position_gets_the_move_of_the_look_ahead_until_its_lead_is_proved() {
    let limit = Limit::Nodes(15_000);
    let watcher = &mut unwatched;
    let mut lost = 0;
    for seed in 0..100 {
        let start = Game::new(Board::random(seed, 12, 14).unwrap(), Rules::default());
        // The second player falls behind by one careless move.
        let largest = |game: &Game| Color::ALL.into_iter().max_by_key(|c| game.gains()[c.index()]);
        let advance = |game: Game| game.after(largest(&game).unwrap());
        let game = advance(advance(start).after(Color::Red));
        let analysis = Engine::new(limit, Resources::default()).analyze(&game, watcher).unwrap();
        let (low, high) = analysis.bounds.for_player(game.to_move());
        if high < 0 && low < high {
            let guess = Engine::new(limit, Resources::default()).guessed_move(&game, watcher);
            assert_eq!(analysis.best, guess, "seed {seed}");
            lost += 1;
        }
    }
    assert!(lost >= 20, "{lost}");
}
