"""Sends the game and its players to be stored, and the board to be shown."""

from voice_games.games.questions import fact
from voice_games.host.context import Context
from voice_games.host.effects import Save, Show
from voice_games.host.play import snapshot
from voice_games.host.play.match import Match
from voice_games.host.setup.menu import Cast


def unfinished(ctx: Context, match: Match) -> snapshot.Unfinished:
    return snapshot.Unfinished(match, ctx.speech.news_for_save(), ctx.prefs.for_save(), ctx.activity.journey)


def save(ctx: Context, fresh: bool = False, reopens: bool = False) -> None:
    """Save and show the game in play, with the news that has not been told yet."""
    if (match := ctx.activity.match()) is None:
        return
    game, speech = match.game, ctx.speech
    ctx.outbox.send(Save(snapshot.to_data(unfinished(ctx, match)), fresh, reopens))
    title = speech.quote(fact("title", game=game.name))[0].text
    rows = tuple(line.text for seen in game.board(match.public) for line in speech.quote(seen) if line.text)
    layout = game.board_layout(match.public)
    ctx.outbox.send(Show(title, rows, layout, speech.names, game.name, match.variant.name))


def save_after_speech(ctx: Context) -> None:
    """News that has now been told must leave the save, or it would be told again after a restart."""
    if ctx.speech.save_has_news:
        save(ctx)


def seats_changed(ctx: Context, match: Match) -> None:
    menu = ctx.activity.menu
    ctx.activity.talk_about(Cast(menu.cast.games if menu else (match.game,), match.seats))
    ctx.prefs.remember(family=ctx.party.everybody(match.seats), last_seed=match.dice.seed)
