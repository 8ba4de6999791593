"""A config's layers merged into one document, which can be named, hashed and written out."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Self

from msgspec import to_builtins

from vep_acmg.config.files import Files
from vep_acmg.config.genes import respelt
from vep_acmg.config.layers import Layer, merge, presets, read_layers
from vep_acmg.config.names import ToolNames
from vep_acmg.config.packed import unpack
from vep_acmg.config.schema import ADVICE_KEYS, Document
from vep_acmg.config.tidy import tidy_layer
from vep_acmg.config.writing import yaml_text
from vep_acmg.errors import BadSetting, UsageError, did_you_mean, under

OPTIONS = "--tools/--consensus"  # The name of the layer that those make.
_CHANGED = ", with later changes"


class Stack:
    files = Files()

    def __init__(self, layers: Iterable[Layer]) -> None:
        self.names = ToolNames()
        self._layers: list[tuple[Layer, Document]] = []  # Each with its tidy data, and no other.
        self._document: Document = {}
        for layer in layers:
            with self._blaming(layer):
                data = tidy_layer(layer.data, self.names)
                self._layers.append((layer._replace(data=None), data))
                self._apply(self._respelt(data))

    @cached_property
    def title(self) -> str:
        """The lab's `name` and `version`, which do not cover what a later layer changes."""
        name = version = ""
        changed = False
        for _, data in self._layers:
            if "name" in data:
                name, version = data["name"], ""
            version = data.get("version", version)
            changed = data.keys().isdisjoint(("name", "version")) and (changed or bool(data))
            changed |= data.get("later_changes", False)
        title = ", ".join(filter(None, (name, version and f"version {version}")))
        return title + _CHANGED * bool(title and changed)

    def as_yaml(self) -> str:
        """The whole config in one file that loads again."""
        config = dict(self._document)
        if "genes" in config:
            config["genes"] = {gene: unpack(own) for gene, own in config["genes"].items()}
        if self.title.endswith(_CHANGED):
            config["later_changes"] = True
        config = to_builtins(config)  # A copy that shares nothing, so there are no anchors.
        files = {"scores": list(map(str, self.files.scores)), "mane": str(self.files.mane or "")}
        config |= {key: names for key, names in files.items() if names}
        return yaml_text(config)

    @cached_property
    def digest(self) -> str:
        """A hash of the config, less the advice that bears on no call."""
        tools = {
            name: {key: tool[key] for key in tool.keys() - ADVICE_KEYS}
            for name, tool in self._document["tools"].items()
        }
        text = json.dumps(self._document | {"tools": tools}, sort_keys=True, default=unpack)
        return hashlib.sha256(text.encode()).hexdigest()

    def recipe(self) -> str:
        """One line of JSON from which `from_recipe` builds this config again."""
        steps: list[str | Document] = []
        for layer, data in self._layers:
            if (step := layer.preset or data) and step not in steps[-1:]:
                steps.append(step)
        return json.dumps(steps, separators=(",", ":"), default=unpack)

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
        self._document = merge(self._document, layer)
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
        """Name the file of a fault: the last one that has the most of its keys."""
        try:
            yield
        except BadSetting as error:
            keys = error.keys
            layer = layer or max(reversed(self._layers), key=lambda each: _depth(each[1], keys))[0]
            place = [".".join(keys)] if keys and layer.name != OPTIONS else []
            raise UsageError(": ".join([layer.name, *place, str(error)])) from None


def _depth(data: object, keys: Sequence[str]) -> int:
    data = unpack(data) if isinstance(data, bytes) else data
    if keys and isinstance(data, dict) and keys[0] in data:
        return 1 + _depth(data[keys[0]], keys[1:])
    return 0
