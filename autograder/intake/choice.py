"""Choose, among one student's files, the version of each notebook to grade."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cache

from autograder.intake.files import File, read_timestamp
from autograder.intake.recognition import Finding, Recogniser
from autograder.layout import SECRET, TIMESTAMP
from autograder.results import Note

_COPY_NUMBER = re.compile(r"(?:\((\d{1,3})\)|[-v](\d{1,2}))\.ipynb")


@dataclass(frozen=True)
class Choice:
    chosen: Finding
    passed_over: Sequence[Finding] = ()
    # The files beside and below it, by relative POSIX path.
    companions: Mapping[str, Finding] = field(default_factory=dict)
    # nbgrader's own files about the folder that it lies in, by name.
    receipts: Mapping[str, File] = field(default_factory=dict)
    timestamp: datetime | None = None
    notes: Sequence[Note] = ()


@dataclass(frozen=True)
class Sorting:
    # By index among the masters.
    choices: Mapping[int, Choice]
    strays: Sequence[Finding]


def is_receipt(file: File) -> bool:
    return len(file.parts) == 2 and file.name in (TIMESTAMP, SECRET) and not file.packed


def sort_out(
    findings: Iterable[Finding], receipts: Iterable[File], recogniser: Recogniser
) -> Sorting:
    folders: dict[str, dict[str, File]] = defaultdict(dict)
    for receipt in receipts:
        folders[receipt.parts[0]][receipt.name] = receipt
    versions: dict[int, list[Choice]] = defaultdict(list)

    def put_forward(finding: Finding, index: int) -> None:
        found = folders.get(finding.file.parts[0], {})
        timestamp = read_timestamp(found[TIMESTAMP]) if TIMESTAMP in found else None
        versions[index].append(Choice(finding, receipts=found, timestamp=timestamp))

    others = []
    for finding in findings:
        if finding.is_notebook and finding.master is not None:
            for index in (finding.master, *finding.also):
                put_forward(finding, index)
        else:
            others.append(finding)

    homes = {version.chosen.file.parts[:-1] for found in versions.values() for version in found}
    with_a_notebook = set(versions)
    beside: dict[tuple[str, ...], dict[str, Finding]] = defaultdict(dict)
    strays = []
    for other in others:
        home = _nearest(other.file, homes)
        if home is not None and not other.is_notebook and not other.file.problem:
            beside[home]["/".join(other.file.parts[len(home) :])] = other
        elif other.master is not None and other.master not in with_a_notebook:
            put_forward(other, other.master)  # a PDF in the notebook's place, say
        else:
            strays.append(other)

    choices = {}
    for index in sorted(versions):
        choice = _choose(versions[index], index, recogniser)
        companions = beside.get(choice.chosen.file.parts[:-1], {})
        notes = [*choice.notes, *_doubts(choice, index, recogniser)]
        choices[index] = replace(choice, companions=companions, notes=notes)
    used = {choice.chosen.file.parts[:-1] for choice in choices.values()}
    for home, files in beside.items():
        strays += [
            other
            for other in files.values()
            if home not in used or (other.master is not None and other.master not in choices)
        ]
    return Sorting(choices, strays)


def stray_note(stray: Finding) -> str:
    cause = stray.problem or "none of the course's notebooks"
    return f"{stray.file.shown} was not graded ({cause})."


def _nearest(file: File, homes: set[tuple[str, ...]]) -> tuple[str, ...] | None:
    above = (file.parts[:depth] for depth in reversed(range(len(file.parts))))
    return next((folder for folder in above if folder in homes), None)


def _choose(versions: list[Choice], index: int, recogniser: Recogniser) -> Choice:
    if len(versions) == 1:
        return versions[0]
    master = recogniser.masters[index]
    all_dated = all(version.timestamp for version in versions)

    @cache
    def work(finding: Finding) -> int:
        return recogniser.work(finding, index)

    def is_blank(version: Choice) -> bool:
        return not version.chosen.problem and not work(version.chosen)

    def rank(version: Choice) -> tuple[object, ...]:
        finding, file = version.chosen, version.chosen.file
        in_place = recogniser.placed(file) == index
        copy = _COPY_NUMBER.search(file.name)
        return (
            in_place and not master.exercises,
            finding.by_content or bool(finding.problem),
            not is_blank(version),
            finding.master == index,
            # A copy that came along with another assignment is no resubmission of this one.
            file.parts[0] == master.assignment,
            version.timestamp if all_dated else None,
            file.upload,
            not finding.problem,
            work(finding),
            int(copy[1] or copy[2]) if copy else 0,
            in_place,
        )

    best, *rest = sorted(versions, key=rank, reverse=True)
    best_text = _text(best.chosen)

    def why_not(other: Choice) -> Note:
        told = f"Took {best.chosen.file.shown}, not {other.chosen.file.shown}"
        if _text(other.chosen) == best_text:
            return Note(f"{told}, which holds the same.")
        if is_blank(other) and not best.chosen.problem:
            return Note(f"{told}, which holds no answer.", look=not other.chosen.by_content)
        if is_blank(best):
            return Note(f"{told}, although it holds no answer.", look=True)
        if _is_later(best, other):
            return Note(f"{told}, which was handed in earlier.")
        if _is_later(other, best):
            return Note(f"{told}, although that was handed in later.", look=True)
        cause = f" ({other.chosen.problem})" if other.chosen.problem else ""
        return Note(f"{told}{cause}. Which is the later one cannot be told.", look=True)

    return replace(
        best, passed_over=[other.chosen for other in rest], notes=list(map(why_not, rest))
    )


def _text(finding: Finding) -> object:
    return [cell.source for cell in finding.cells()] or finding.digest


def _is_later(one: Choice, other: Choice) -> bool:
    if one.timestamp and other.timestamp:
        return one.timestamp > other.timestamp
    return one.chosen.file.upload > other.chosen.file.upload > 0


def _doubts(choice: Choice, index: int, recogniser: Recogniser) -> Iterable[Note]:
    finding = choice.chosen
    if TIMESTAMP in choice.receipts and not choice.timestamp:
        stamp = choice.receipts[TIMESTAMP].shown
        yield Note(f"{stamp} holds no readable time, so no late penalty applies.", look=True)
    if finding.problem:
        return
    if finding.master != index:
        yield Note(f"Found in {finding.file.shown}, the notebook of another stage.", look=True)
    elif not finding.by_content:
        yield Note(f"Only the name or folder of {finding.file.shown} tells its stage.", look=True)
    elif index != recogniser.placed(finding.file) and index != recogniser.named(finding.file):
        yield Note(f"Recognised {finding.file.shown} by its content.")
