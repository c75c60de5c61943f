"""What `compare` and `tune` were asked to run on."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import pandas as pd

from schedlab.base.errors import InputError
from schedlab.platforms.files import Platform, load_platform, machine_size
from schedlab.study.compare import Scenarios
from schedlab.study.models import DEFAULT_MODELS
from schedlab.workload.readers.formats import read


@dataclass(frozen=True)
class Request:
    file: Path
    format: str | None
    cpus: int | None
    platform: Platform | None
    scenarios: Scenarios
    settings: dict[str, Any]  # by policy
    models: Path

    @classmethod
    def of(
        cls, file: Path, format: str | None, cpus: int | None, platform: str | None, overrides: list[str]
    ) -> Self:
        """Checks everything but the file, which may take long to read."""
        if stray := [text for text in overrides if "=" not in text]:
            raise InputError(
                f"{stray[0]} is not a setting as key=value. Give one file, and policies as --policy a,b,c."
            )
        files = (text.removeprefix("platform=") for text in overrides if text.startswith("platform="))
        if platform is None:  # Hydra's syntax has no room for every name that a file may have
            platform = next(filter(os.path.isfile, files), None)
            overrides = [text for text in overrides if not platform or text != f"platform={platform}"]
        scenarios, settings, named, models = Scenarios(), dict[str, Any](), None, DEFAULT_MODELS
        if overrides:
            from schedlab.cli.overrides import compare_settings  # Hydra is slow to import

            scenarios, settings, named, models = compare_settings(overrides)
        if sum(given is not None for given in (cpus, platform, named)) > 1:
            raise InputError("give only one of --cpus, --platform and platform=")
        return cls(
            file, format, cpus, load_platform(platform) if platform else named, scenarios, settings, models
        )

    def read(self) -> pd.DataFrame:
        return read(self.file, self.format, machine_size(self.platform, self.cpus))
