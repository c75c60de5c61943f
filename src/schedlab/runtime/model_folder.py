"""The deployable unit: a folder with an ONNX model and a card that says what it is. Nothing is pickled."""

import json
from pathlib import Path
from typing import Any, Literal

from schedlab.base.errors import InputError
from schedlab.base.files import check_version
from schedlab.base.settings import Settings
from schedlab.platforms.continuum import Continuum
from schedlab.schedule.scheduler import Scheduler

FORMAT_VERSION = 2
CARD, NETWORK = "model.json", "model.onnx"
WEIGHTS, CURVE = "weights.npz", "curve.csv"  # for further training and the report; scheduling needs neither
SEEN = "seen.npz"  # since format 2


class Student(Settings):
    name: str  # that it was trained under, which makes it a known policy though it is not built in
    network: str  # its class. This is for people to read, and is never imported.


class Card(Settings):
    format_version: int = FORMAT_VERSION
    policy: str
    trace: str  # that it was trained on
    seed: int
    platform: Continuum  # likewise
    settings: dict[str, Any]  # of its network and its training
    parameters: int
    validation_makespan: float  # relative to that of `greedy`; for `dos_plus`, of `least_work`
    student: Student | None = None  # since format 2
    order: Literal["arrival", "random"] = "arrival"
    return_to_go: float = 0.0  # the constant that a sequence model is conditioned on
    blank_steps: int = 0  # that a sequence model sees before a master's first decision

    def write(self, folder: Path) -> None:
        (folder / CARD).write_text(self.model_dump_json(indent=1))


class ModelScheduler(Scheduler):
    """A policy that runs a model folder."""

    folder: Path


def read_card(folder: Path) -> Card:
    try:
        values = json.loads((folder / CARD).read_bytes())
        version = int(values["format_version"])
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"{folder} is not a model folder: {CARD} cannot be read ({error})") from None
    check_version(folder, version, FORMAT_VERSION)
    return Card.checked(values, folder / CARD)
