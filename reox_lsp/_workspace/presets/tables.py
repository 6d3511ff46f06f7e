"""Each preset is a reox.toml beside this file."""

import sys
import tomllib
from enum import StrEnum
from importlib import resources
from string import Template
from typing import Any

# macOS comes with a GNU make that is too old.
MAKE = "gmake" if sys.platform == "darwin" else "make"


class Preset(StrEnum):
    THESEUS = "theseus"


def table_of(preset: Preset) -> dict[str, Any]:
    text = resources.files(__package__).joinpath(f"{preset}.toml").read_text()
    return tomllib.loads(Template(text).substitute(make=MAKE))
