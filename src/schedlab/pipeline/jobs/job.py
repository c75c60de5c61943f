"""What a stage is told: its settings, and the files that its rule names."""

from dataclasses import dataclass, field
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

DATA = Path("data")
STORE = DATA / ".store"  # a folder per job, named by its key, and shared by all studies
Metrics = dict[str, float]


@dataclass(frozen=True)
class Job:
    """Plain values, which travel as JSON."""

    experiment: str  # the name of the study that asked for it
    stage: str  # as its rule is named
    module: str  # whose `run(job)` does the work and returns metrics
    policy: str | None  # for trajectories, the order of ready tasks
    seed: Any  # an int, or None where the stage has none
    settings: dict[str, Any]
    code: str  # the digest of `loads`
    inputs: dict[str, list[str]] = field(default_factory=dict)
    outputs: dict[str, str] = field(default_factory=dict)
    checkpoints: Path | None = None  # where a training that was interrupted finds its progress
    loads: list[str] = field(default_factory=list)  # its code: modules of ours, and the user's files
    given: dict[str, str | None] = field(default_factory=dict)  # checksums of the user's files among inputs
    key: str = ""  # the hash of all that its result depends on
    record: str = ""
    log: str = ""

    @property
    def name(self) -> str:
        seed = None if self.seed is None else f"seed={self.seed}"
        return "/".join(filter(None, (self.stage, self.policy, seed)))

    @property
    def folder(self) -> Path:
        return STORE / self.key

    def input(self, name: str) -> Path:
        return Path(self.inputs[name][0])

    def output(self, name: str) -> Path:
        return Path(self.outputs[name])

    def scheduler(self) -> Any:
        """The job's policy. A learned one runs the input `model`."""
        return build_scheduler(self.settings["scheduler"], *self.inputs.get("model", []))


def build_scheduler(described: dict[str, Any], model: str | None = None) -> Any:
    folder = {"folder": model} if model else {}
    return resolve_name(described["reference"])(**described["settings"], **folder)
