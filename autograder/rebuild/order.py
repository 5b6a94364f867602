"""Lay a stage out in the master's order, and tell which of its cells have to run."""

from bisect import bisect_left
from dataclasses import dataclass

from autograder.rebuild.answers import BUILTINS
from autograder.rebuild.draft import Repair
from autograder.rebuild.pieces import Piece
from autograder.rebuild.statements import binds, statements

# How long a chain of helpers that need each other is followed.
_MAX_CHAIN = 50


@dataclass(eq=False)
class _Slot:
    kind: str
    source: str
    home: int | None
    own: bool
    # Its place in the hand-in, or None for a cell that was put back.
    place: int | None


def arrange(repair: Repair) -> tuple[Piece, ...]:
    slots = _in_master_order(repair)
    slots = _HelpersFirst(repair, slots).ordered
    needed = _needed_demonstrations(repair, slots)
    cells, demonstrations = repair.outline.cells, repair.outline.demonstrations
    return tuple(
        Piece(
            slot.kind,
            slot.source,
            None if slot.home is None else cells[slot.home],
            slot.own,
            slot.kind == "code" and (slot.own or slot.home not in demonstrations or slot in needed),
        )
        for slot in slots
    )


def _in_master_order(repair: Repair) -> list[_Slot]:
    outline = repair.outline
    places = {draft: place for place, draft in enumerate(repair.drafts)}
    added: dict[int, list[_Slot]] = {}
    anchor = -1
    for draft, place in places.items():
        if draft.home is not None:
            anchor = draft.home
        elif not draft.untouched and (draft.kind == "code" or not repair.foreign):
            after = max(anchor, outline.set_up) if draft.kind == "code" else anchor
            added.setdefault(after, []).append(_Slot(draft.kind, draft.source, None, True, place))

    slots = added.get(-1, [])
    for index, cell in enumerate(outline.cells):
        found = repair.homes.get(index)
        at = places.get(found) if found else None
        theirs = index not in outline.locked and not (repair.foreign and index in outline.prose)
        if found and theirs and not found.untouched:
            slots.append(_Slot(cell.kind, found.source, index, True, at))
        elif index in outline.answers:
            slots.append(_Slot(cell.kind, cell.released, index, True, at))
        else:
            slots.append(_Slot(cell.kind, cell.source, index, False, at))
        slots += added.get(index, ())
    return slots


class _HelpersFirst:
    """Brings forward whatever binds a name that the student's code reads before it is bound."""

    def __init__(self, repair: Repair, slots: list[_Slot]) -> None:
        self.repair = repair
        self.ordered: list[_Slot] = []
        self.seen: set[_Slot] = set()
        self.bound = set(BUILTINS)
        self.copied: set[tuple[_Slot, str]] = set()
        self.binders: dict[str, list[_Slot]] = {}
        present = (slot for slot in slots if slot.kind == "code" and slot.place is not None)
        for slot in sorted(present, key=_place):
            for name in binds(slot.source):
                self.binders.setdefault(name, []).append(slot)
        for slot in slots:
            self._add(slot, _MAX_CHAIN)

    def _add(self, slot: _Slot, chain: int) -> None:
        if slot in self.seen:
            return
        self.seen.add(slot)
        if slot.kind == "code":
            if slot.own and chain:
                for name in sorted(_free_names(slot.source)):
                    self._provide(name, slot, chain - 1)
            self.bound |= binds(slot.source)
        self.ordered.append(slot)

    def _provide(self, name: str, reader: _Slot, chain: int) -> None:
        binders = self.binders.get(name, [])
        if not binders or name in self.repair.outline.answer_of:
            return
        # The last one above the reader in the hand-in; failing that, the first one below.
        above = bisect_left(binders, _place(reader), key=_place)
        binder = binders[max(above - 1, 0)]
        if binder in self.seen or (binder, name) in self.copied:
            return
        if not (above and binder.own) and name in self.bound:
            return
        if binder.home is None:
            self._add(binder, chain)
        elif binder.own or above:
            self.copied.add((binder, name))
            lines = "\n".join(s.text for s in statements(binder.source) if name in s.binds)
            self._add(_Slot("code", lines, None, True, _place(binder) + 1), chain)
        if not above and binder.own:
            self.repair.note(f"{name[:40]} was defined below its use; it was brought forward.")


def _place(slot: _Slot) -> int:
    return slot.place or 0


def _free_names(source: str) -> set[str]:
    free: set[str] = set()
    bound: set[str] = set()
    for statement in statements(source):
        free |= statement.reads - bound
        bound |= statement.binds
    return free


def _needed_demonstrations(repair: Repair, slots: list[_Slot]) -> set[_Slot]:
    outline = repair.outline
    code = [slot for slot in slots if slot.kind == "code"]
    own = [statement for slot in code if slot.own for statement in statements(slot.source)]
    own_names = {name for statement in own for name in statement.binds}
    own_functions = {name for statement in own for name in statement.defines}
    # A function reads its globals when it is called, which may be below any demonstration.
    late = {name for statement in own if statement.defines for name in statement.reads}
    late -= binds(outline.code.get(outline.set_up, ""))
    needed, wanted = set(), set(late)
    for slot in reversed(code):
        source = slot.source if slot.own or slot.home is None else outline.code[slot.home]
        if not slot.own and slot.home in outline.demonstrations:
            # It must not overwrite what the student made.
            supplies = binds(source) - (own_names if slot.place is None else own_functions)
            if not supplies & wanted:
                continue
            needed.add(slot)
            wanted -= supplies - late
        wanted |= _free_names(source)
    return needed
