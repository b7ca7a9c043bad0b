from virants import virus

virus.serve(lambda game: max(game.gains()))
