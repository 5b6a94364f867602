"""Find a written answer. A blank one scores 0 unseen, so any doubt goes to the instructor."""

import re
from itertools import takewhile

from autograder.rebuild.draft import Draft, Repair
from autograder.rebuild.outline import lines
from autograder.rebuild.statements import statements

_STUB = re.compile(r"YOUR ANSWER HERE|VOTRE R[ÉE]PONSE ICI", re.IGNORECASE)


def is_blank(text: str, released: str) -> bool:
    added = "".join(lines(text) - lines(released))
    return not _STUB.sub("", added).strip(" \t\xa0*_#>")


def find_written(repair: Repair, index: int) -> None:
    outline = repair.outline
    released = outline.cells[index].released
    cells = _labelled(repair, index)
    beside = _beside(repair, index, cells) if cells else _in_its_place(repair, index)
    found = set(cells + beside)
    parts = [d for d in repair.drafts if d in found and not is_blank(d.source, released)]
    if not parts:
        if cells:
            repair.settle(cells[0], index)
            _warn_of_later_text(repair, index)
        for draft in cells:
            draft.untouched = True
        return

    name = outline.name(index)
    texts = dict.fromkeys(draft.source for draft in parts)
    if len(texts) > 1:
        repair.note(f"The text of the {name} was in several cells; they were joined.")
    elif cells and parts[0] not in cells:
        repair.note(f"The text of the {name} was taken from a cell next to it.")
    answer = Draft(parts[0].kind, "\n\n".join(texts), grade_id=(cells or parts)[0].grade_id)
    repair.drafts.insert(repair.drafts.index(parts[0]), answer)
    repair.settle(answer, index)
    # Working code that only carried the label is still the student's code.
    repair.drafts = [d for d in repair.drafts if d not in found or not _is_prose(d)]


def _labelled(repair: Repair, index: int) -> list[Draft]:
    """The cells that are this answer's by their ids, their place or the stub that they hold."""
    cells = [
        draft
        for draft in repair.drafts
        if draft.home == index or (draft.home is None and draft.claim == index)
    ]
    if not cells:
        stubs = [d for d in repair.loose() if d.claim is None and _STUB.search(d.source)]
        cells = stubs if index == repair.outline.written[-1] else stubs[:1]
    return [draft for draft in cells if _is_prose(draft)] or cells


def _beside(repair: Repair, index: int, cells: list[Draft]) -> list[Draft]:
    drafts = [d for d in repair.drafts if d.source.strip() or d in cells[:1]]
    at = drafts.index(cells[0])
    found = []
    for side, direction in ((drafts[:at][::-1], -1), (drafts[at + 1 :], 1)):
        if repair.foreign and side and side[0].kind == "code":
            side = side[:1]
        elif repair.foreign:
            # Its lesson is unknown text too: only what exceeds the master's count is the student's.
            run = list(takewhile(lambda draft: draft.kind != "code", side))
            expected = 0
            while index + direction * (expected + 1) in repair.outline.prose:
                expected += 1
            surplus = run[: max(len(run) - expected, 0)]
            side = list(takewhile(lambda draft: not draft.source.startswith("#"), surplus))
        near = takewhile(lambda draft: draft.home in (None, index), side)
        found += [draft for draft in near if _is_unclaimed_prose(repair, draft)]
    return found


def _in_its_place(repair: Repair, index: int) -> list[Draft]:
    """With no trace of the cell: any text of the student's, or only the text where it was."""
    prose = [draft for draft in repair.loose() if _is_unclaimed_prose(repair, draft)]
    if repair.foreign:  # its lesson is among them, mostly under headings
        prose = [d for d in prose if d.kind != "code" and not d.source.startswith("#")]
    place = {draft: at for at, draft in enumerate(repair.drafts)}
    before = [home for home in repair.homes if home < index and repair.homes[home] in place]
    after = [home for home in repair.homes if home > index and repair.homes[home] in place]
    start = place[repair.homes[max(before)]] if before else -1
    stop = place[repair.homes[min(after)]] if after else len(place)
    between = [draft for draft in prose if start < place[draft] < stop]
    if repair.foreign:
        # With its grade ids intact, it may be a release that had no such question.
        narrow = bool(between) or any(draft.grade_id for draft in repair.drafts)
    else:
        narrow = bool(between) and len(repair.outline.written) > 1
    found = between if narrow else prose
    if found and (repair.foreign or found != between):
        name = repair.outline.name(index)
        repair.note(f"The {name} was not found; check that the text shown answers it.", look=True)
    return found


def _warn_of_later_text(repair: Repair, index: int) -> None:
    later = repair.drafts[repair.drafts.index(repair.homes[index]) + 1 :]
    texts = (d.source for d in later if d.kind != "code" and _is_unclaimed_prose(repair, d))
    if not repair.foreign and any(len(text.split()) > 5 for text in texts):
        name = repair.outline.name(index)
        repair.note(f"The {name} is blank, but the student wrote text further down.", look=True)


def _is_unclaimed_prose(repair: Repair, draft: Draft) -> bool:
    free = draft.home is None and draft.claim not in repair.outline.answers
    return free and not draft.untouched and _is_prose(draft)


def _is_prose(draft: Draft) -> bool:
    """Also sentences in a code cell: bare, as comments or in quotes."""
    return draft.kind != "code" or all(
        (statement.broken and not statement.defines) or statement.text.startswith(("'", '"'))
        for statement in statements(draft.source)
    )
