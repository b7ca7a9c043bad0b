"""The analysis board in a notebook. The page tells the kernel of each change to its state."""

import itertools
import json
import textwrap
from typing import Any

from virants import _core, virus
from virants._core import Picture, Scene
from virants.errors import VirantsError
from virants.widgets._panel import Panel, View

State = dict[str, Any]
"""As in `page/web/board/types.d.ts`."""

_CAPTION_CHARACTERS = 68


def state_of(played: virus.Game | _core.RecordData) -> State:
    """At its last position."""
    data = json.loads(_core.board_data(played))
    (game,) = data["games"]
    return {
        "game": data["starts"][0] | {"moves": game["moves"]},
        "names": data["names"],
        "opening": game.get("opening", 0),
        "account": {part: game[part] for part in ("fault", "stderr") if part in game},
        "variations": [],
        "line": game["moves"],
        "ply": len(game["moves"]),
        "rival": None,
        "seat": 0,
        "isOver": False,
        "isProjected": False,
    }


class BoardPanel(Panel):
    _is_referee = False
    _may_undo = True

    def __init__(self, state: State) -> None:
        self._desk = _core.Desk()
        self._revisions = itertools.count()
        self._finding: object = None
        self._impose(state)
        super().__init__()

    def _impose(self, state: State) -> None:
        """Has every view of it show this state."""
        self._state = state
        self._origin = f"kernel {next(self._revisions)}"

    def _note(self, state: State, origin: str) -> None:
        self._state = state
        self._origin = origin

    def _ask(self, call: str, given: Any) -> Any:
        reply = json.loads(self._desk.answer(json.dumps({call: given})))
        if "error" in reply:
            raise VirantsError(reply["error"])
        return reply["answer"]

    def _answer(self, call: str, given: Any) -> Any:
        if call == "page":
            return _core.board_page(self._position())
        if call == "rest":
            return self._rest()
        if call == "note":
            self._note(**given)
            return self._show(is_answer=True)
        answer = self._ask(call, given)
        if call == "think" and answer["review"]:
            finding = answer["review"]["finding"]
            if answer["isFinished"] or finding != self._finding:
                self._finding = finding
                self._show(is_answer=True)
        return answer

    def _rest(self) -> None:
        self._ask("rest", {"game": self._state["game"]})

    def close(self) -> None:
        """Stops its thinking, and leaves the last picture."""
        self._rest()
        super().close()

    def _stored(self, moves: str) -> dict[str, Any]:
        return {**self._state["game"], "moves": moves}

    def _position(self) -> virus.Game:
        stored = self._stored(self._state["line"][: self._state["ply"]])
        return virus.Game.parse(json.dumps({"format": "virants game", "version": 1, **stored}))

    def _describe(self) -> tuple[View, Picture, str]:
        state = self._state
        view = {
            "state": state,
            "origin": self._origin,
            "isReferee": self._is_referee,
            "mayUndo": self._may_undo,
        }
        is_playing = state["rival"] is not None and not state["isOver"]
        if is_playing or state["isProjected"] or not state["line"]:
            status = self._status_in_play()
            return view, Picture(self._scene([status])), status
        transcript = {"game": self._stored(state["line"])}
        review = self._ask("review", transcript | {key: state[key] for key in ("opening", "names")})
        status = self._status_in_review(review)
        finding = [review["finding"]["text"]] if review["finding"] else []
        plies = [move["ply"] for move in review["moves"]]
        scene = self._scene([status, *finding]).with_chart(
            [(move["lead"], move["isProved"]) for move in review["moves"]],
            plies.index(state["ply"]) if state["ply"] in plies else None,
        )
        return view, Picture(scene), status

    def _scene(self, notes: list[str]) -> Scene:
        lines = [line for note in notes for line in textwrap.wrap(note, _CAPTION_CHARACTERS)]
        return Scene.of_game(self._position(), None, tuple(self._state["names"]), lines)

    def _status_in_play(self) -> str:
        return f"Ply {self._state['ply']}."

    def _status_in_review(self, review: dict[str, Any]) -> str:
        state = self._state
        ply = state["ply"]
        line = state["line"]
        fault = state["account"].get("fault") if line == state["game"]["moves"] else None
        if ply < len(line):
            words = next((move["text"] for move in review["moves"] if move["ply"] == ply), "")
        elif fault:
            words = f"{state['names'][fault['seat']]} forfeits: it {fault['detail']}."
        else:
            words = review["ending"] or "The game is unfinished."
        return f"Ply {ply} of {len(line)}. {words}".strip()
