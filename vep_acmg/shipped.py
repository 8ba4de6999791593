"""Where the presets and the VEP plugin are. setup.py puts them inside an installed package."""

from pathlib import Path

_PACKAGE = Path(__file__).parent

if (_PACKAGE / "presets").is_dir():
    PRESETS, PLUGINS = _PACKAGE / "presets", _PACKAGE / "plugins"
else:  # An editable install, which runs in the source tree.
    PRESETS, PLUGINS = _PACKAGE.parent / "config", _PACKAGE.parent / "plugins"

# Beside the presets, but not among them.
DIALECTS, SCORE_FILES = PRESETS / "dialects.yaml", PRESETS / "score-files.yaml"
