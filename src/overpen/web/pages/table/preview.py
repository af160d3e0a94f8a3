"""What the page shows of a draft: the choices that are left, and the move or why there is none."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from overpen.core.action import Action
from overpen.core.answer import dice_for
from overpen.core.dice.rolled import RollNeeded
from overpen.core.errors import OverpenError
from overpen.core.fight import COVER, TARGET
from overpen.core.pieces import name_order
from overpen.core.report import Report
from overpen.fight import Fight, Move, Roles, declare
from overpen.fight.moves import moves_of
from overpen.fight.roles import candidates, play_of, plays, suited
from overpen.fight.turns import is_down
from overpen.games import is_action
from overpen.games.shadowrun.table.targets import DEFENDERS_POOLS
from overpen.table import Entry, View
from overpen.table.entries import move_made
from overpen.table.surroundings import Keep, cover_in_the_way, keeps, range_in_words
from overpen.web.library import LIBRARY
from overpen.web.pages.table.draft import Draft, can_target
from overpen.web.pages.table.move_form import MoveForm, move_form


class Preview(Struct, frozen=True, kw_only=True):
    """Its `draft` holds nothing that the page does not show."""

    draft: Draft
    legal: Sequence[str] = ()
    """The piece's actions that the turn allows or calls for."""
    others: Sequence[str] = ()
    """Those that the game master may still rule on."""
    targets: Mapping[str, str] = {}
    """Each piece that can be attacked, with how far away it is."""
    covers: Sequence[str] = ()
    behind: str | None = None
    """The cover that counts, whether it was tapped or is kept on the target."""
    form: MoveForm | None = None
    move: Move[Any, Any] | None = None
    problem: OverpenError | None = None
    """Why there is no move."""
    warnings: Sequence[str] = ()
    certain: Report | None = None
    """What comes of a move that rolls no dice."""
    keeps: Sequence[Keep] = ()
    again: Draft | None = None
    """The piece's last attack."""

    @property
    def wants_a_target(self) -> bool:
        return bool(self.targets and not self.move and not self.draft.roles.targets)


def preview_of(fight: Fight, view: View, draft: Draft) -> Preview:
    draft = _with_an_actor(fight, view, draft)
    if (piece := draft.piece) is None:
        return Preview(draft=draft)
    actions = suited(fight, Roles(draft.piece))
    legal = [action for action in actions if _is_legal(fight, action, piece)]
    aimed = [
        each for each in (*legal, *actions) if any(can_target(each, fight, name) for name in draft.targets)
    ]
    action = draft.chosen if draft.chosen in actions else next(iter([*aimed, *legal]), None)
    preview = Preview(
        draft=Draft(piece=draft.piece, suggested=draft.suggested),
        legal=[each.name for each in legal],
        others=[each.name for each in actions if each not in legal],
        again=_last_attack(fight, view.log, piece),
    )
    if action is None:
        return preview
    draft = draft.doing(action, fight)
    form = move_form(fight, action, draft)
    draft = replace(draft, inputs=form.inputs)
    preview = replace(
        preview,
        draft=draft,
        form=form,
        targets={name: range_in_words(fight, piece, name) for name in _targets(fight, action, piece)},
        covers=[name for name in candidates(fight, action, COVER) if name != draft.piece],
        behind=cover_in_the_way(fight, action, draft.roles),
    )
    return _declared(fight, action, preview)


def _with_an_actor(fight: Fight, view: View, draft: Draft) -> Draft:
    """The draft without any piece that has left the table. If nobody is chosen to act, whoever is due is."""
    targets = tuple(name for name in draft.targets if name in fight.pieces)
    if draft.piece is None and targets and draft.chosen and play_of(draft.chosen).befalls:
        draft, targets = replace(draft, piece=targets[0]), targets[1:]
    if draft.piece in actors(fight) and not draft.suggested:
        return replace(draft, targets=targets)
    due = next((turn.order[0] for turn in view.turns if turn.order), None)
    return Draft(piece=due, targets=tuple(name for name in targets if name != due), suggested=not targets)


def actors(fight: Fight) -> set[str]:
    kinds = {kind for _, play in plays() for kind in play.actors}
    return {name for name, piece in fight.pieces.items() if piece.kind in kinds}


def _is_legal(fight: Fight, action: Action[Any, Any], name: str) -> bool:
    """What merely happens to a piece, or only looks at it, counts when the turn calls for it."""
    play = play_of(action)
    if play.befalls or not play.settle:
        return play.due(fight, Roles(None, (name,)))
    return any(moves_of(fight, action, name))


def due_now(fight: Fight) -> Iterator[Draft]:
    """The rolls that are owed, such as a knockdown test."""
    for action, play in plays():
        for name in candidates(fight, action, TARGET) if play.befalls else ():
            if play.due(fight, Roles(None, (name,))):
                yield Draft(piece=name, action=action.name)


def _targets(fight: Fight, action: Action[Any, Any], actor: str) -> list[str]:
    """Enemies who are still up come first."""
    own = fight.pieces[actor].team

    def rank(name: str) -> tuple[object, ...]:
        team = fight.pieces[name].team
        return is_down(fight, name), own is not None and team == own, team is None, name_order(name)

    return sorted(
        (name for name in fight.pieces if name != actor and can_target(action, fight, name)), key=rank
    )


def _declared(fight: Fight, action: Action[Any, Any], preview: Preview) -> Preview:
    draft = preview.draft
    try:
        move = declare(fight, action, draft.roles, draft.given, LIBRARY)
        answer = None if action.rolls else move_made(fight, move, {}, 0, ask=False)[0]
        warnings = answer.warnings if answer else _before_any_roll(move)
    except OverpenError as error:
        return replace(preview, problem=error)
    certain = answer.report if answer else None
    return replace(preview, move=move, warnings=warnings, certain=certain, keeps=list(keeps(fight, move)))


def _before_any_roll(move: Move[Any, Any]) -> list[str]:
    """The warnings that hold whatever the dice say."""
    dice, _ = dice_for(move.action, move.inputs, {}, 0, ask=True)
    with suppress(RollNeeded, OverpenError):
        dice.run(move.action.rule, move.inputs)
    return [*dict.fromkeys([*move.warnings, *dice.warnings])]


def _last_attack(fight: Fight, log: Sequence[Entry], name: str) -> Draft | None:
    attacks = (entry for entry in reversed(log) if entry.rolls and entry.target and entry.shooter == name)
    draft = draft_of_entry(fight, next(attacks, None))
    return draft.without(DEFENDERS_POOLS) if draft else None


def draft_of_entry(fight: Fight, entry: Entry | None) -> Draft | None:
    """An entry's move, if it was one and those in it are still on the table."""
    if entry is None or entry.action is None or not is_action(entry.action):
        return None
    roles = Roles(entry.shooter, entry.targets or tuple(filter(None, [entry.target])), entry.cover)
    given = {key: value for key, value in (entry.input or {}).items() if key in entry.given}
    are_here = roles.taken and all(piece in fight.pieces for _, piece in roles.taken)
    return Draft.to_play(entry.action, roles, given) if are_here else None
