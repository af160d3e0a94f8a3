"""The move that is being put together on the Table page, and what each tap does to it.

The form sends a draft, a tap changes it, and the page is drawn from the result. There is no other state.
"""

from collections.abc import Iterable
from typing import Any, Self
from urllib.parse import parse_qsl, urlencode

from msgspec import Struct
from msgspec.structs import replace

from overpen.core.action import Action
from overpen.core.fight import COVER, SHOOTER, TARGET
from overpen.core.form import Values
from overpen.fight import Fight, Roles
from overpen.fight.roles import play_of, suited
from overpen.fight.turns import is_down
from overpen.games import find_action, is_action
from overpen.web.forms.dice import DiceSoFar
from overpen.web.forms.params import Params, as_typed, by_name

_PER_WEAPON = ("bins", "rates")
"""Inputs of which each weapon has its own control, such as `bins.RT1`."""
_OWN_GEAR = ("weapon", "weapons", "grenade", "spell", "skill", "limbs", "location", "slot", *_PER_WEAPON)
"""Inputs that name something of the actor's, and so mean nothing to another piece."""


class Draft(Struct, frozen=True, kw_only=True):
    piece: str | None = None
    """Who acts, or whom it happens to."""
    action: str | None = None
    targets: tuple[str, ...] = ()
    cover: str | None = None
    inputs: dict[str, str] = {}
    so_far: DiceSoFar = DiceSoFar()
    suggested: bool = False
    """The page chose the piece, because it is due. It chooses again when the turn moves on."""

    @classmethod
    def of(cls, params: Params) -> Self:
        draft = cls(
            piece=params.text(SHOOTER),
            action=params.text("action"),
            targets=tuple(dict.fromkeys(params.all(TARGET))),
            cover=params.text(COVER),
            inputs=params.inputs,
            so_far=DiceSoFar() if params.text("passing") else DiceSoFar.of(params),
        )
        is_untouched = params.text("suggested") and not (draft.inputs or draft.so_far.ask)
        return replace(draft, suggested=bool(is_untouched))

    @classmethod
    def to_play(cls, action: str, roles: Roles, given: Values) -> Self:
        """The draft of a move that is advised, or was made before."""
        inputs: dict[str, object] = {}
        for name, value in given.items():
            rows = {f"{name}.{key}": row for key, row in value.items()} if name in _PER_WEAPON else None
            inputs |= {name: by_name(value)} if rows is None else rows
        befalls = play_of(find_action(action)).befalls
        piece, *targets = roles.targets if befalls and roles.targets else (roles.actor, *roles.targets)
        return cls(
            piece=piece,
            action=action,
            targets=tuple(filter(None, targets)),
            cover=roles.cover,
            inputs={name: typed for name, value in inputs.items() if (typed := as_typed(value))},
        )

    @property
    def chosen(self) -> Action[Any, Any] | None:
        return find_action(self.action) if self.action and is_action(self.action) else None

    @property
    def roles(self) -> Roles:
        if self.piece and self.chosen and play_of(self.chosen).befalls:
            return Roles(None, (self.piece, *self.targets), self.cover)
        return Roles(self.piece, self.targets, self.cover)

    @property
    def given(self) -> dict[str, Any]:
        given: dict[str, Any] = {name: text for name, text in self.inputs.items() if name not in _PER_WEAPON}
        for typed in self.inputs:
            name, _, key = typed.partition(".")
            if key and name in _PER_WEAPON:
                given.setdefault(name, {})[key] = given.pop(typed)
        return given

    def request(self, table: str) -> dict[str, Any]:
        """All of the request that plays it, but for the dice."""
        roles = {SHOOTER: self.roles.actor, "targets": list(self.roles.targets), COVER: self.cover}
        return {"action": self.action, "input": self.given, "table": table, **roles}

    def query(self) -> str:
        named = {SHOOTER: self.piece, "action": self.action, TARGET: self.targets, COVER: self.cover}
        dice = {"ask": "yes", "roll": list(map(str, self.so_far.entered))} if self.so_far.entered else {}
        own = {f"_{name}": value for name, value in (named | dice).items() if value}
        return urlencode(own | self.inputs, True)

    def played(self, after: Fight) -> Self:
        """What is left once it is played: who acts, any target that is still up, and nothing typed.

        A move such as reloading or standing up is not made twice running, so the action goes too.
        """
        action = self.action if self.chosen and play_of(self.chosen).targets else None
        targets = tuple(name for name in self.targets if name in after.pieces and not is_down(after, name))
        cover = self.cover if targets else None
        return replace(self, action=action, targets=targets, cover=cover, inputs={}, so_far=DiceSoFar())

    def without(self, names: Iterable[str]) -> Self:
        gone = set(names)
        inputs = {name: text for name, text in self.inputs.items() if not gone & {name, name.split(".")[0]}}
        return replace(self, inputs=inputs)

    def tapped(self, tap: Params, fight: Fight) -> "Draft":
        """The draft after a tap. If that changes the move, any dice that were rolled for it are withdrawn.

        A tap on a target or on cover only ever chooses it, since it may be chosen already from the last move.
        """
        if tap.text("replace"):
            return Draft.of(tap)
        draft = replace(self, suggested=False, so_far=DiceSoFar() if tap.text("cancel") else self.so_far)
        if (piece := tap.text(SHOOTER) or "") in fight.pieces and piece != self.piece:
            draft = draft._made_by(piece, fight)
        if (action := tap.text("action")) and is_action(action):
            draft = draft.doing(find_action(action), fight)
        if (target := tap.text(TARGET) or "") in fight.pieces and target != draft.piece:
            draft = draft._aimed_at(target, fight)
        if also := tap.text("also"):
            others = tuple(name for name in draft.targets if name != also)
            draft = replace(draft, targets=others if also in draft.targets else (*others, also))
        if cover := tap.text(COVER):
            others = tuple(name for name in draft.targets if name != cover)
            draft = replace(draft, cover=cover, targets=others)
        if role := tap.text("clear"):
            draft = replace(draft, cover=None) if role == COVER else replace(draft, targets=())
        # A 'Mech's rolls go to its weapons in order, so they would fit other weapons just as well.
        changes_weapons = tap.text("tick") or "weapons" in tap.all("drop")
        if changes_weapons or (draft.action, draft.roles) != (self.action, self.roles):
            draft = replace(draft, so_far=DiceSoFar())
        return replace(draft, inputs=draft.without(tap.all("drop")).inputs | tap.inputs)

    def _made_by(self, piece: str, fight: Fight) -> "Draft":
        """The last choice may have been a slip, so the figures stay, and the target too if it is an enemy."""
        team, typed = fight.pieces[piece].team, self.without(_OWN_GEAR).inputs
        others = (name for name in self.targets[:1] if name != piece and name in fight.pieces)
        targets = tuple(name for name in others if not team or fight.pieces[name].team != team)
        cover = self.cover if targets and self.cover != piece else None
        return Draft(
            piece=piece, action=self.action if typed else None, targets=targets, cover=cover, inputs=typed
        )

    def _aimed_at(self, target: str, fight: Fight) -> "Draft":
        """The first target is replaced, and any others stay."""
        rest = tuple(name for name in self.targets[1:] if name != target)
        draft = replace(self, targets=(target, *rest), cover=None if target == self.cover else self.cover)
        if self.chosen and can_target(self.chosen, fight, target):
            return draft
        fitting = suited(fight, Roles(self.piece, (target,))) if self.piece in fight.pieces else ()
        action = next((action for action in fitting if can_target(action, fight, target)), None)
        return draft.doing(action, fight) if action else draft

    def doing(self, action: Action[Any, Any], fight: Fight) -> "Draft":
        """The draft of another action, with the targets and figures that mean the same there."""
        play, before = play_of(action), self.chosen
        inputs = self.inputs
        if before and before is not action:
            are_attacks = play.targets and play_of(before).targets
            kinds = {name: field.kind for name, field in action.form.fields.items()} if are_attacks else {}
            same = {name for name, field in before.form.fields.items() if kinds.get(name) == field.kind}
            inputs = {name: text for name, text in inputs.items() if name in same}
        targets = tuple(
            name for name in self.targets if can_target(action, fight, name) and name != self.piece
        )
        cover = fight.pieces.get(self.cover or "")
        return replace(
            self,
            action=action.name,
            targets=targets if play.several_targets else targets[:1],
            cover=self.cover if cover and cover.kind in play.covers and self.cover != self.piece else None,
            inputs=inputs,
        )


def can_target(action: Action[Any, Any], fight: Fight, target: str) -> bool:
    """An action that befalls one piece, as a heat check does, has no other target."""
    play, piece = play_of(action), fight.pieces.get(target)
    return piece is not None and piece.kind in play.targets and (play.several_targets or not play.befalls)


def tap_in(params: Params) -> Params | None:
    """A tap is sent beside the form, as the query that its button holds."""
    return Params.of(parse_qsl(tap)) if (tap := params.text("tap")) else None
