use virants_engine::Builtin;
use virants_virus::{Color, Game, Random};

use crate::{Bot, Briefing, Failure, Turn};

pub(crate) struct BuiltinBot(pub Builtin, pub Random);

impl Bot for BuiltinBot {
    fn new_game(&mut self, _: &Game, briefing: Briefing, _: &Turn) -> Result<(), Failure> {
        self.1 = Random::new(briefing.seed);
        Ok(())
    }

    fn choose(&mut self, game: &Game, _: &mut Turn) -> Result<Color, Failure> {
        Ok(self.0.choose(game, &mut self.1))
    }
}
