"""Loads presets and files as layers, and merges them into one config."""

import hashlib
import json
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

from msgspec import to_builtins

from vep_acmg.config.genes import respelt
from vep_acmg.config.normalise import ToolNames, normalise_layer
from vep_acmg.config.schema import ADVICE_KEYS, Document
from vep_acmg.config.yaml_files import DIALECTS, PRESETS, SCORE_FILES, read_config, yaml_text
from vep_acmg.errors import BadSetting, UsageError, did_you_mean, under
from vep_acmg.rules.tools import SIGNS

MAX_FILES, MAX_DEPTH = 1000, 20  # How many files `extends` may reach in all, and in one chain.
OPTIONS = "--tools/--consensus"  # The name of the layer that those make.
_REPLACED_WHOLE = {*SIGNS, "sum_of"}
_CHANGED = ", with later changes"
_INDEXES = (".tbi", ".csi")


class Layer(NamedTuple):
    """One file of a config, or the options."""

    name: str  # For messages.
    data: Any
    preset: str = ""


@cache
def presets() -> dict[str, list[Path]]:
    """Each preset's files. A folder is one preset."""
    found = {
        path.stem: sorted(path.glob("*.yaml")) if path.is_dir() else [path]
        for path in sorted(PRESETS.iterdir())
        if path not in (DIALECTS, SCORE_FILES) and (path.is_dir() or path.suffix == ".yaml")
    }
    return {name: files for name, files in found.items() if files}


def typed_path(name: str | Path) -> Path:
    """A path with `~` expanded. `Path.expanduser` would fail on a name such as `~old.yaml`."""
    return Path(os.path.expanduser(name))  # noqa: PTH111


def description(files: list[Path]) -> str:
    return "".join(read_config(file).get("description", "") for file in files)


def read_layers(names: Iterable[str]) -> list[Layer]:
    """The layers of these presets and files, each after those that it extends."""
    layers: list[Layer] = []
    for name in names:
        for layer in _expand(name, Path(), (), ""):
            layers.append(layer)
            if len(layers) > MAX_FILES:
                raise UsageError(f"{name}: `extends` reaches more than {MAX_FILES} files")
    return layers


def _expand(name: str, folder: Path, chain: tuple[Path, ...], preset: str) -> Iterator[Layer]:
    known = presets()
    paths = known.get(name) or [folder / typed_path(name)]
    if name not in known and not paths[0].exists():
        context = f"{chain[-1]}: extends: " if chain else ""
        raise UsageError(f"{context}no preset or file '{name}'{did_you_mean(name, known)}")
    preset = preset or (name if name in known else "")
    for path in paths:
        if any(map(path.samefile, chain)) or len(chain) > MAX_DEPTH:
            files = " -> ".join(map(str, (*chain, path)))
            problem = f"a cycle, or more than {MAX_DEPTH} deep"
            raise UsageError(f"{chain[-1]}: extends: {problem}: {files}")
        data = read_config(path)
        extends = data.get("extends") if isinstance(data, dict) else None
        parents = extends if isinstance(extends, list) else [extends]
        for parent in parents:
            if isinstance(parent, str):  # The schema reports anything else.
                yield from _expand(parent, path.parent, (*chain, path), preset)
        yield Layer(str(path), data, preset)


class Files(NamedTuple):
    """The files of data that a run names. They are no part of its rule, its hash or its recipe.

    The paths are absolute. Those of `scores` may have a `*`, and need not exist yet.
    """

    scores: tuple[Path, ...] = ()
    mane: Path | None = None
    verified: Path | None = None  # The filled checklist.

    def __bool__(self) -> bool:
        """Whether there is a file to look anything up in."""
        return bool(self.scores or self.mane)

    def score_paths(self) -> list[Path]:
        """Each file once, by whichever name it was first given."""
        found: dict[str, Path] = {}
        for pattern in self.scores:
            if not (paths := _matching(pattern)):
                raise UsageError(f"there is no score file {pattern}")
            for path in paths:
                found.setdefault(os.path.realpath(path), path)
        return list(found.values())

    def refuse_as_output(self, output: str) -> None:
        if not (self or self.verified) or not Path(output).is_file():
            return
        paths = [path for pattern in self.scores for path in _matching(pattern)]
        paths += [path.resolve() for path in paths]
        paths += [Path(f"{path}{suffix}") for path in paths for suffix in _INDEXES]
        paths += filter(None, (self.mane, self.verified))
        for path in paths:
            if path.is_file() and path.samefile(output):
                raise UsageError(
                    f"{output} is also an input, and would be lost; choose another name"
                )


def _matching(pattern: Path) -> list[Path]:
    if pattern.exists():
        return [pattern]
    if "*" not in pattern.name.replace("**", ""):
        return []
    return sorted(path for path in pattern.parent.glob(pattern.name) if path.suffix not in _INDEXES)


def files_of(layers: Iterable[Layer], scores: Iterable[str], mane: str | None) -> Files:
    """The files that the configs name, and then the options. The configs have passed the schema."""
    configs = [
        (Path(each.name).parent, each.data) for each in layers if isinstance(each.data, dict)
    ]
    named = [(folder, data.get("scores") or [], data.get("mane")) for folder, data in configs]
    checklist = None
    for folder, data in configs:
        if name := data.get("verified"):
            checklist = (folder / typed_path(name)).absolute()
    score_paths: list[Path] = []
    mane_path = None
    for folder, names, mane_name in [*named, (Path(), list(scores), mane)]:
        names = [names] if isinstance(names, str) else names
        if "" in (*names, mane_name):
            raise UsageError("a score file or a MANE file has an empty name")
        score_paths += [(folder / typed_path(name)).absolute() for name in names]
        if mane_name:
            mane_path = (folder / typed_path(mane_name)).absolute()
    return Files(tuple(score_paths), mane_path, checklist)


class MergedConfig:
    """A config's layers merged into one document, which can be named, hashed and written out."""

    files = Files()

    def __init__(self, layers: Iterable[Layer]) -> None:
        self.names = ToolNames()
        self._layers: list[Layer] = []  # With their data normalised.
        self._document: Document = {}
        for layer in layers:
            with self._blaming(layer):
                data = normalise_layer(layer.data, self.names)
                self._layers.append(layer._replace(data=data))
                self._apply(self._respelt(data))

    @cached_property
    def title(self) -> str:
        """The lab's `name` and `version`, which do not cover what a later layer changes."""
        name = version = ""
        changed = False
        for _, data, _ in self._layers:
            if "name" in data or "version" in data:
                changed = False
            elif data.keys() - {"registry_date"}:
                changed = True
            if data.get("later_changes"):
                changed = True
            if "name" in data:
                name, version = data["name"], ""
            version = data.get("version", version)
        title = ", ".join(filter(None, (name, version and f"version {version}")))
        return title + _CHANGED if title and changed else title

    def as_yaml(self) -> str:
        """The whole config in one file that loads again."""
        config = dict(self._document)
        if self.title.endswith(_CHANGED):
            config["later_changes"] = True
        config = to_builtins(config)  # A copy that shares nothing, so there are no anchors.
        if self.files.scores:
            config["scores"] = list(map(str, self.files.scores))
        if self.files.mane:
            config["mane"] = str(self.files.mane)
        if self.files.verified:
            config["verified"] = str(self.files.verified)
        return yaml_text(config)

    @cached_property
    def digest(self) -> str:
        """A hash of the config, less the advice and the registry's date, which bear on no call."""
        tools = {
            name: {key: tool[key] for key in tool.keys() - ADVICE_KEYS}
            for name, tool in self._document["tools"].items()
        }
        settings = self._document | {"tools": tools}
        settings.pop("registry_date", None)
        text = json.dumps(settings, sort_keys=True)
        return hashlib.sha256(text.encode()).hexdigest()

    def recipe(self) -> str:
        """One line of JSON from which `from_recipe` builds this config again."""
        steps: list[str | Document] = []
        for layer in self._layers:
            if (step := layer.preset or layer.data) and step not in steps[-1:]:
                steps.append(step)
        return json.dumps(steps, separators=(",", ":"))

    @classmethod
    def from_recipe(cls, recipe: str, origin: str) -> Self:
        try:
            steps = list(json.loads(recipe))
        except (ValueError, TypeError, RecursionError):
            raise UsageError(f"{origin}: its config line is damaged") from None
        layers = read_layers(["default"])
        for step in steps[1:]:
            is_preset = isinstance(step, str) and step in presets()  # Never a path from a header.
            layers += read_layers([step]) if is_preset else [Layer(origin, step)]
        return cls(layers)

    def _respelt(self, layer: Document) -> Document:
        """The layer, with its genes under the names that earlier layers gave them."""

        def within(section: Document, earlier: Document) -> Document:
            if "genes" not in section:
                return section
            return section | {"genes": respelt(section["genes"], earlier.get("genes", {}))}

        layer, loaded = within(layer, self._document), self._document.get("specifications", {})
        specifications = {}
        for identifier, each in layer.get("specifications", {}).items():
            with under("specifications", identifier):
                specifications[identifier] = within(each, loaded.get(identifier, {}))
        return layer | {"specifications": specifications} if specifications else layer

    def _apply(self, layer: Document) -> None:
        self._document = _merge(self._document, layer)
        self._document.pop("later_changes", None)  # It is about the title, and no setting.
        for name in self._document.pop("drop", ()):
            loaded = self._document.get("specifications", {})
            names = {key: (key, each.get("panel", key)) for key, each in loaded.items()}
            kept = {k: loaded[k] for k in loaded if name.lower() not in map(str.lower, names[k])}
            if len(kept) == len(loaded):
                hint = did_you_mean(name, (each for both in names.values() for each in both))
                raise BadSetting(f"no specification or panel '{name}' is loaded{hint}", "drop")
            self._document["specifications"] = kept

    @contextmanager
    def _blaming(self, layer: Layer | None = None) -> Iterator[None]:
        """Names the file of a fault: the last one that has the most of its keys."""
        try:
            yield
        except BadSetting as error:
            keys = error.keys
            layer = layer or max(reversed(self._layers), key=lambda each: _depth(each.data, keys))
            place = [".".join(keys)] if keys and layer.name != OPTIONS else []
            raise UsageError(": ".join([layer.name, *place, str(error)])) from None


def _merge(base: Document, update: Document) -> Document:
    """Two documents merged key by key. A PP3 or BP4 ladder, or a sum, is replaced whole."""
    merged = dict(base)
    for key, value in update.items():
        earlier = None if key in _REPLACED_WHOLE else base.get(key)
        if isinstance(value, dict) and isinstance(earlier, dict):
            value = _merge(earlier, value)
        merged[key] = value
    return merged


def _depth(data: object, keys: Sequence[str]) -> int:
    """How many of the keys lead into the data."""
    if keys and isinstance(data, dict) and keys[0] in data:
        return 1 + _depth(data[keys[0]], keys[1:])
    return 0
