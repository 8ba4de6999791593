"""YAML as plain data with every scalar as text, so that `NO` stays a gene and 1.10 a version."""

import codecs
from collections.abc import Callable
from pathlib import Path
from typing import Any

import yaml
from yaml import AliasEvent, MappingEndEvent, MappingStartEvent, ScalarEvent, SequenceEndEvent

from vep_acmg.errors import UsageError

MAX_BYTES = 2_000_000
MAX_DEPTH = 40
MAX_VALUES = 500_000  # With aliases expanded.


def read_yaml(path: Path) -> Any:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None
    if len(data) > MAX_BYTES:
        raise UsageError(f"{path}: a config may be at most {MAX_BYTES:,} bytes")
    utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = data.decode("utf-16" if utf16 else "utf-8-sig", "replace").replace("\xa0", " ")
    if not text.strip():  # As a failed export leaves it; the default rule was hardly meant.
        raise UsageError(f"{path}: the config is empty")
    try:
        return _Builder(yaml.CBaseLoader(text).get_event).document()
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        line = mark.line if mark else 0
        source = "".join(text.splitlines()[line : line + 1])
        hint = "; indent with spaces, not tabs" if "\t" in source else ""
        hint = '; put a comparison in quotes, as in ">= 0.7"' if ": >" in source else hint
        raise UsageError(f"{path}: line {line + 1}: {error.problem}{hint}") from None
    except yaml.YAMLError as error:
        raise UsageError(f"{path}: not a YAML file: {str(error).splitlines()[0]}") from None


class _Builder:
    """Builds from events, as PyYAML's loaders allow repeated keys and have no limits."""

    def __init__(self, next_event: Callable[[], Any]) -> None:
        self.next_event = next_event
        self.anchors: dict[str, tuple[Any, int, int]] = {}  # Each value, its size and its height.
        self.values = 0
        self.deepest = 0

    def document(self) -> Any:
        documents = []
        for event in iter(self.next_event, None):
            if isinstance(event, yaml.DocumentStartEvent):
                documents.append(self.build(self.next_event(), 0))
                if documents[-1] is None:
                    documents.pop()
                elif len(documents) > 1:
                    raise _problem("a config is one document; remove the `---`", event)
        return documents[0] if documents else None

    def build(self, event: Any, depth: int) -> Any:
        """The value that starts with this event."""
        kind = type(event)
        if kind is ScalarEvent and not event.anchor:  # The file's size limits these.
            self.values += 1
            return _scalar(event)
        if kind is AliasEvent:
            if event.anchor not in self.anchors:
                raise _problem(f"unknown alias *{event.anchor}", event)
            value, size, height = self.anchors[event.anchor]
            self.count(event, size, depth + height)
            return value
        if not event.anchor:
            return self.content(event, depth)
        before, deepest_before, self.deepest = self.values, self.deepest, depth
        value = self.content(event, depth)
        self.anchors[event.anchor] = value, self.values - before, self.deepest - depth
        self.deepest = max(self.deepest, deepest_before)
        return value

    def count(self, event: Any, values: int, depth: int) -> None:
        self.values += values
        if self.values > MAX_VALUES:
            raise _problem(f"more than {MAX_VALUES:,} values, with aliases expanded", event)
        if depth > self.deepest:
            self.deepest = depth
            if depth > MAX_DEPTH:
                raise _problem(f"nested more than {MAX_DEPTH} deep", event)

    def content(self, event: Any, depth: int) -> Any:
        self.count(event, 1, depth)
        if type(event) is MappingStartEvent:
            return self.mapping(depth + 1)
        return _scalar(event) if type(event) is ScalarEvent else self.sequence(depth + 1)

    def sequence(self, depth: int) -> list[Any]:
        items = []
        while type(event := self.next_event()) is not SequenceEndEvent:
            items.append(self.build(event, depth))
        return items

    def mapping(self, depth: int) -> dict[str, Any]:
        own: dict[str, Any] = {}
        next_event = self.next_event
        while type(event := next_event()) is not MappingEndEvent:
            key = self.build(event, depth)
            if not isinstance(key, str):
                raise _problem("a key must be a word", event)
            if key in own:
                raise _problem(f"'{key}' is listed twice", event)
            own[key] = self.build(next_event(), depth)
        if "<<" in own and isinstance(own["<<"], dict):
            return {**own.pop("<<"), **own}
        return own


def _scalar(event: ScalarEvent) -> str | None:
    return None if not event.style and event.value in ("", "~", "null") else event.value.strip()


def _problem(problem: str, event: Any) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=problem, problem_mark=event.start_mark)
