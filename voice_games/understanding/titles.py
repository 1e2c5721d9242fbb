"""What the games are called when one is asked for: "the bird game", "bird together"."""

from collections.abc import Iterable, Sequence

from voice_games.games.protocol import AnyGame, Way


class Titles:
    """Each table gives the phrases for a title."""

    def __init__(self, games: Iterable[AnyGame], game_frame: str, way_frames: Sequence[str]) -> None:
        self.games: dict[str, tuple[str, ...]] = {}
        self.variants: dict[str, tuple[str, ...]] = {}
        self._ways: dict[str | None, Way] = {}
        for game in games:
            title = game_frame.format(game.name)
            self.games[title], self._ways[title] = (title, game.name), (game, None)
            for variant in game.variants if len(game.variants) > 1 else ():
                phrases = tuple(frame.format(variant=variant.name, game=game.name) for frame in way_frames)
                self.variants[phrases[0]], self._ways[phrases[0]] = phrases, (game, variant)

    def way(self, title: str | None) -> Way | None:
        return self._ways.get(title)

    def game(self, title: str | None) -> AnyGame | None:
        return way[0] if (way := self.way(title)) else None
