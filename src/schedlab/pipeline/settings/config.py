"""The keys of a study, their defaults, and the checks that need no file."""

from typing import Any, Literal, Self

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt, field_validator, model_validator

from schedlab.base.errors import InputError
from schedlab.base.settings import Settings
from schedlab.learn import settings as learning
from schedlab.policies import EDGE, LEARNED
from schedlab.study.dos.robustness import RobustnessStudy
from schedlab.study.dos.scales import DosStudy, LatencySettings
from schedlab.study.prioris import POLICIES, PriorisStudy
from schedlab.workload.hpc_jobs import HpcJobs

Names = tuple[str, ...]
PlatformSource = str | dict[str, Any] | None


class Synthetic(Settings):
    workflows: PositiveInt = 44_000  # the later half then holds the largest scale
    seed: NonNegativeInt = 0


class Download(Settings):
    url: str = Field(pattern=r"^https?://.+/[\w-][\w.-]*$")
    sha256: str = Field(pattern=r"^[0-9a-fA-F]{64}$")


class Policies(Settings):
    batch: Names = tuple(POLICIES)
    edge: Names = (*EDGE, *LEARNED)
    log: Names = (
        "fcfs",
        "easy",
        "easy_sjbf",
        "conservative",
        "saf",
        "multifactor",
        "prioris",
        "prioris_plus",
    )


class Example(Settings):
    """The scenario that the report draws."""

    policies: Names = ("heft", "greedy", "least_work", "udc", "dos_plus")  # those in the study
    workflows: PositiveInt = 2000
    load: PositiveFloat = 0.95


class Config(Settings):
    name: str = Field("default", pattern=r"^\w[\w.-]*$")  # of its folder and its MLflow experiment
    studies: tuple[Literal["prioris", "dos"], ...] = ("prioris", "dos")
    sweep: str | None = None
    seeds: tuple[NonNegativeInt, ...] = Field((0, 1, 2), min_length=1)

    trace_file: str | None = None  # goes before `download`, which goes before `synthetic`
    trace_format: str | None = None
    download: Download | None = None
    synthetic: Synthetic = Synthetic()
    platform: PlatformSource = None

    batch_log: str | None = None
    batch_format: str | None = None
    batch_cpus: PositiveInt | None = None
    batch_platform: PlatformSource = None

    policies: Policies = Policies()
    policy: Names = ()  # added to the lists; a Python policy to the cloud-edge one
    batch_policy: Names = ()
    network: Names = ()  # entries of `conf/network/`, to train beside the cloud-edge list's

    hpc_jobs: HpcJobs = HpcJobs()
    batch_study: PriorisStudy = PriorisStudy()
    edge_study: DosStudy = DosStudy()
    expert: learning.ExpertSettings = learning.ExpertSettings()
    trajectories: learning.TrajectorySettings = learning.TrajectorySettings()
    model: learning.ModelSettings = learning.ModelSettings()
    dos_plus: learning.DosPlusSettings = learning.DosPlusSettings()
    latency: LatencySettings = LatencySettings()
    robustness: RobustnessStudy | None = None
    finetune: learning.FinetuneSettings = learning.FinetuneSettings()
    example: Example = Example()

    @field_validator("seeds", mode="before")
    @classmethod
    def _count_or_list(cls, seeds: Any) -> Any:
        return range(seeds) if type(seeds) is int else seeds

    @field_validator("studies", "policy", "batch_policy", "network", mode="before")
    @classmethod
    def _commas(cls, names: Any) -> Any:
        return [name.strip() for name in names.split(",")] if isinstance(names, str) else names or ()

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if len(set(self.seeds)) < len(self.seeds):
            raise InputError(f"seeds: one is repeated in {list(self.seeds)}")
        if self.name == "raw":
            raise InputError("name: data/raw holds the downloads. Choose another name.")
        for key in ("batch_format", "batch_cpus", "batch_platform"):
            if getattr(self, key) and not self.batch_log:
                raise InputError(f"{key} describes a batch_log, and none is given")
        if self.trace_format and not self.trace_file:
            raise InputError("trace_format describes a trace_file, and none is given")
        if self.batch_cpus and self.batch_platform:
            raise InputError("give batch_cpus or batch_platform, not both")
        return self


GROUPS = [key for key, field in Config.model_fields.items() if isinstance(field.default, Settings)]
GROUPS.remove("policies")  # what is left goes to jobs
