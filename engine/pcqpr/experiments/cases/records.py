"""Cases written as JSON objects."""

from collections.abc import Iterable

from pcqpr.errors import InputError
from pcqpr.experiments.cases.case import Case
from pcqpr.experiments.cases.table import columns_of
from pcqpr.goals import Conclusion, Pair
from pcqpr.results import SEPARATOR, Row


def case_of(record: Row) -> Case:
    """A result row holds its own case, so it will do as well."""
    if "passage" in record:
        (final,) = pairs_from([record.get("conclusion", record)])
        goal = Conclusion(record["passage"], final, pairs_from(record.get("history") or ()))
        return Case.conclusion(goal, pairs_from(record.get("reference") or ()), record.get("id"))
    if "conversation_plan" in record:
        lines = record.get("utterances") or utterances_of(record)  # the first keep a "[SEP]" whole
        return Case.word(lines[0], record["target_word"])
    if not (columns := columns_of(list(record))):
        raise InputError("expected 'opener' and 'target', or 'passage', 'question' and 'answer'")
    opener, target = (list(record.values())[index] for index in columns)
    return Case.word(opener, target)


def pairs_from(records: Iterable[Row]) -> tuple[Pair, ...]:
    return tuple(Pair(pair["question"].strip(), pair["answer"].strip()) for pair in records)


def utterances_of(row: Row) -> list[str]:
    plan = row["conversation_plan"].strip().removesuffix(SEPARATOR)
    return [line.strip() for line in plan.split(SEPARATOR)]
