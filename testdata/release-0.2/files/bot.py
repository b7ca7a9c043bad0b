def move(game):
    return min(game.gains())
