"""Saves a player without ever destroying one that was saved before."""

from dataclasses import replace
from itertools import count
from pathlib import Path

from meeplesim._src.sim.basics import notices
from meeplesim._src.sim.basics.errors import InputError
from meeplesim._src.sim.basics.paths import replacing
from meeplesim._src.sim.define.attachments import Attachment
from meeplesim._src.sim.define.game import Game
from meeplesim._src.sim.learn.player_file import LearnedPlayer, read_player


def _write(path: Path, content: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(content)


def _merged(earlier: LearnedPlayer | None, player: LearnedPlayer) -> LearnedPlayer:
    if earlier is None or earlier.teacher != player.teacher:
        return player
    return replace(player, models={**earlier.models, **player.models})


class PlayerSaver:
    """Writes to one file as a training goes on.

    The file keeps its players for other player counts. Before a player in it is replaced, the
    file is copied to a numbered backup. An unfinished player never replaces a saved one: it goes
    to a checkpoint file beside it.
    """

    def __init__(self, name: str, target: Path, game: Game, start: LearnedPlayer | None) -> None:
        self._name = Path(name)
        self._target = target
        self._content_before = target.read_bytes() if target.exists() else b""
        try:
            self._before: LearnedPlayer | None = read_player(Attachment(self._content_before), game)
        except InputError:  # there is no file yet, or it is not a player for this game
            self._before = None
        self.player = _merged(self._before, start) if start else self._before
        """All that the file holds, or will hold."""
        self.last_saved_as = ""
        self._checkpoint: Path | None = None

    def refuse_to_drop_counts(self, teacher: str | None, counts: list[int]) -> None:
        """Refuse to save if that would drop the file's players, which have another teacher."""
        if self._before is None or self._before.teacher == teacher:
            return
        if others := sorted(set(self._before.models) - set(counts)):
            raise InputError(
                f"{self._name} also holds a player for {', '.join(map(str, others))} players, "
                f"whose teacher is {self._before.teacher or 'none'} and not {teacher or 'none'}. "
                "A file has one teacher, so save this player under another name"
            )

    def _would_lose_something(self, player: LearnedPlayer) -> bool:
        if not self._content_before:
            return False
        return self._before is None or not self._before.models.keys().isdisjoint(player.models)

    def _unused_name(self, word: str) -> Path:
        names = (self._target.with_suffix(f".{word}{number}.npz") for number in count(1))
        return next(name for name in names if not name.exists())

    def save_unfinished(self, player: LearnedPlayer) -> None:
        path = self._target
        if self._would_lose_something(player):
            path = self._checkpoint = self._checkpoint or self._unused_name("checkpoint")
        _write(path, _merged(self.player, player).as_bytes())
        self.last_saved_as = str(self._name.with_name(path.name))

    def _back_up(self, content: bytes) -> None:
        if self._content_before not in (b"", content):
            backup = self._unused_name("backup")
            _write(backup, self._content_before)
            self._content_before = b""
            notices.say(f"The earlier {self._name} is kept as {self._name.with_name(backup.name)}.")

    def replace_with(self, content: bytes) -> None:
        """Write a whole file, and keep any other that was there as a backup."""
        self._back_up(content)
        _write(self._target, content)

    def save(self, player: LearnedPlayer) -> None:
        self.player = _merged(self.player, player)
        content = self.player.as_bytes()
        if self._would_lose_something(player):
            self._back_up(content)
        _write(self._target, content)
        self.last_saved_as = str(self._name)
        if self._checkpoint:
            self._checkpoint.unlink(missing_ok=True)
            self._checkpoint = None
