"""Names a mistake from what an answer does on many inputs. Where nothing fits, it names none."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from course_lib.checks import Case, Check, Symptom
from course_lib.compare import compare
from course_lib.compare_figure import shows_points
from course_lib.difference import Difference, Tolerance
from course_lib.outcome import Caller, Outcome, Request


@dataclass(frozen=True)
class Trial:
    """One call of an answer, and what was wrong with it."""

    case: Case
    outcome: Outcome
    differences: Mapping[str, Difference]

    @property
    def failed(self) -> bool:
        return bool(self.differences or self.outcome.mutated)


@dataclass(frozen=True)
class Finding:
    symptom: Symptom
    parameters: Mapping[str, str] = field(default_factory=dict)


def recognise(check: Check, trials: Sequence[Trial], call: Caller) -> Finding | None:
    """`trials` are those of the public cases, in order, and at least one has failed."""
    readings: list[Callable[[Check, Sequence[Trial]], Finding | None]] = [
        _mutated_input,
        _no_return,
        _shared_state,
        _declared,
        _fixed_points,
    ]
    for reading in readings:
        if finding := reading(check, trials):
            return finding
    return _ignored(check, trials, call) or _fixed_size(check, trials) or _evident(trials)


def _found(code: str, **parameters: str) -> Finding:
    return Finding(Symptom(code), parameters)


def _mutated_input(check: Check, trials: Sequence[Trial]) -> Finding | None:
    changed = {position for trial in trials for position in trial.outcome.mutated}
    names = [name for position, name in enumerate(check.parameters) if position in changed]
    return _found("mutated_input", names=", ".join(names)) if names else None


def _no_return(check: Check, trials: Sequence[Trial]) -> Finding | None:
    outcomes = [trial.outcome for trial in trials if trial.failed]
    silent = all(outcome.value is None and not outcome.failure for outcome in outcomes)
    return _found("no_return") if silent and not check.draws else None


def _shared_state(check: Check, trials: Sequence[Trial]) -> Finding | None:
    first, last = trials[0], trials[-1]
    repeated = first.case.arguments == last.case.arguments
    changed = repr(first.outcome.value) != repr(last.outcome.value)
    return _found("shared_state") if repeated and changed and last.outcome.remembers else None


def _declared(check: Check, trials: Sequence[Trial]) -> Finding | None:
    failure = next(trial for trial in trials if trial.failed).outcome.failure
    for symptom in check.symptoms:
        if symptom.raises:
            fits = bool(failure and re.search(symptom.raises, f"{failure.kind}: {failure.message}"))
        else:
            fits = all(
                not compare(check, replace(trials[at].case, expected=result), trials[at].outcome)
                for at, result in symptom.results
            )
        if fits:
            return Finding(symptom)
    return None


def _fixed_points(check: Check, trials: Sequence[Trial]) -> Finding | None:
    """A figure that shows the lesson's points when it was given others."""
    if not check.draws:
        return None
    x, y = (np.array(values) for values in trials[0].case.arguments[:2])
    later = [panel for trial in trials[1:] for panel in trial.outcome.panels]
    fixed = any(shows_points(panel, x, y, Tolerance(1e-6, 0)) for panel in later)
    return _found("fixed_data", names=", ".join(check.parameters[:2])) if fixed else None


def _ignored(check: Check, trials: Sequence[Trial], call: Caller) -> Finding | None:
    first = trials[0]
    if first.outcome.failure or not check.probes:
        return None
    outcomes = call(Request(check.name, list(check.probes.values())))
    ignored = [
        name
        for name, outcome in zip(check.probes, outcomes, strict=False)
        if not (outcome.failure or outcome.limit) and outcome.value == first.outcome.value
    ]
    given = dict(zip(check.parameters, first.case.arguments, strict=True))
    if data := [name for name in ignored if isinstance(given[name], list)]:
        # A formula that is wrong even on the lesson's data has some other cause.
        return None if first.failed else _found("fixed_data", names=", ".join(data))
    if ignored and len(ignored) < len(check.probes):
        return _found("ignored_argument", names=", ".join(ignored))
    return None


def _fixed_size(check: Check, trials: Sequence[Trial]) -> Finding | None:
    def size(trial: Trial) -> int:
        return next((len(each) for each in trial.case.arguments if isinstance(each, list)), 0)

    three = [trial for trial in trials if size(trial) == 3]
    varied = len({repr(trial.case.arguments[0]) for trial in three}) > 1
    only_three = all(trial.failed != (size(trial) == 3) for trial in trials)
    return _found("fixed_size") if varied and only_three else None


def _evident(trials: Sequence[Trial]) -> Finding | None:
    """The difference shows the cause by itself, as an array in a number's place does."""
    failed = next(trial for trial in trials if trial.failed)
    difference = next(iter(failed.differences.values()))
    return (
        Finding(Symptom(difference.mistake), difference.parameters) if difference.mistake else None
    )
