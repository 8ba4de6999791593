"""YAML files: where the shipped ones are, and how any is read and written.

Every scalar is read as text, so that `NO` stays a gene and 1.10 a version.

PyYAML is a sixth of the time that `annotate` takes to start, so it is imported only when needed,
and setup.py stores the shipped files ready parsed. This module may therefore import no compiled
module, and no library but PyYAML.
"""

import codecs
import marshal
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from vep_acmg.errors import UsageError

_PACKAGE = Path(__file__).parent.parent
if (_PACKAGE / "presets").is_dir():  # setup.py puts these folders inside an installed package.
    PRESETS, PLUGINS = _PACKAGE / "presets", _PACKAGE / "plugins"
    EXAMPLES = _PACKAGE / "examples"
else:  # An editable install, which runs in the source tree.
    PRESETS, PLUGINS = _PACKAGE.parent / "config", _PACKAGE.parent / "plugins"
    EXAMPLES = _PACKAGE.parent / "test_data"
# Beside the presets, but not among them.
DIALECTS, SCORE_FILES = PRESETS / "dialects.yaml", PRESETS / "score-files.yaml"

# The limits on one file, which may come from anyone. Those on `extends` are in load.py.
MAX_BYTES = 2_000_000
MAX_DEPTH = 40  # Levels of nesting.
MAX_VALUES = 500_000  # With aliases expanded.


def read_config(path: Path) -> Any:
    """The data of a YAML file. A shipped file that was edited after the build is parsed anew."""
    if path.is_relative_to(PRESETS):
        with suppress(FileNotFoundError):  # A source tree has no parsed copies.
            source, data = marshal.loads(path.with_suffix(".parsed").read_bytes())
            if source == path.read_bytes():
                return data
    return _parse(path)


def preparse(folder: Path) -> None:
    """Stores beside each YAML file its data, with the bytes that gave it."""
    for path in folder.rglob("*.yaml"):
        path.with_suffix(".parsed").write_bytes(marshal.dumps((path.read_bytes(), _parse(path))))


def yaml_text(config: dict[str, Any], width: int = 100, quote_comparisons: bool = False) -> str:
    """A config as YAML. `quote_comparisons` gives `<= 1` the quotes that `>= 1` always needs."""
    import yaml

    class Dumper(yaml.SafeDumper):
        def choose_scalar_style(self) -> str:
            if quote_comparisons and getattr(self.event, "value", "").startswith("<"):
                return "'"
            return super().choose_scalar_style()

    return yaml.dump(
        config,
        Dumper=Dumper,
        sort_keys=False,
        default_flow_style=None,
        width=width,
        allow_unicode=True,
    )


def _parse(path: Path) -> Any:
    import yaml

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
        hint = ""
        if ": >" in source:
            hint = '; put a comparison in quotes, as in ">= 0.7"'
        elif "\t" in source:
            hint = "; indent with spaces, not tabs"
        raise UsageError(f"{path}: line {line + 1}: {error.problem}{hint}") from None
    except yaml.YAMLError as error:
        raise UsageError(f"{path}: not a YAML file: {str(error).splitlines()[0]}") from None


class _Builder:
    """Builds data from events, as PyYAML's loaders allow repeated keys and have no limits."""

    def __init__(self, next_event: Callable[[], Any]) -> None:
        self.next_event = next_event
        self.anchors: dict[str, tuple[Any, int, int]] = {}  # Each value, its size and its height.
        self.values = 0
        self.deepest = 0

    def document(self) -> Any:
        documents = []
        for event in iter(self.next_event, None):
            if _kind(event) == "DocumentStartEvent":
                documents.append(self.build(self.next_event(), 0))
                if documents[-1] is None:
                    documents.pop()
                elif len(documents) > 1:
                    raise _problem("a config is one document; remove the `---`", event)
        return documents[0] if documents else None

    def build(self, event: Any, depth: int) -> Any:
        """The value that starts with this event."""
        kind = _kind(event)
        if kind == "ScalarEvent" and not event.anchor:  # The file's size limits these.
            self.values += 1
            return _scalar(event)
        if kind == "AliasEvent":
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
        if _kind(event) == "MappingStartEvent":
            return self.mapping(depth + 1)
        return _scalar(event) if _kind(event) == "ScalarEvent" else self.sequence(depth + 1)

    def sequence(self, depth: int) -> list[Any]:
        items = []
        while _kind(event := self.next_event()) != "SequenceEndEvent":
            items.append(self.build(event, depth))
        return items

    def mapping(self, depth: int) -> dict[str, Any]:
        own: dict[str, Any] = {}
        while _kind(event := self.next_event()) != "MappingEndEvent":
            key = self.build(event, depth)
            if not isinstance(key, str):
                raise _problem("a key must be a word", event)
            if key in own:
                raise _problem(f"'{key}' is listed twice", event)
            own[key] = self.build(self.next_event(), depth)
        if "<<" in own and isinstance(own["<<"], dict):
            return {**own.pop("<<"), **own}
        return own


def _kind(event: Any) -> str:
    return type(event).__name__


def _scalar(event: Any) -> str | None:
    return None if not event.style and event.value in ("", "~", "null") else event.value.strip()


def _problem(problem: str, event: Any) -> Exception:
    import yaml

    return yaml.MarkedYAMLError(problem=problem, problem_mark=event.start_mark)
