"""An experiment's settings: Hydra composes them, and these classes check them and hold the defaults."""

from typing import Annotated, Any, Self

from hydra import compose, initialize_config_dir
from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException
from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt, field_validator, model_validator

from schedlab.base.errors import InputError
from schedlab.base.settings import Settings
from schedlab.learn import settings as learning
from schedlab.pipeline.overrides import parse, split, take_policy_settings
from schedlab.pipeline.project import PROJECT
from schedlab.policies import EDGE, LEARNED
from schedlab.study.dos.robustness import RobustnessStudy
from schedlab.study.dos.scales import DosStudy, LatencySettings
from schedlab.study.prioris import POLICIES, PriorisStudy
from schedlab.workload.hpc_jobs import HpcJobs

CONF = PROJECT / "conf"
Names = Annotated[tuple[str, ...], Field(min_length=1)]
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

    policies: tuple[str, ...] = ("heft", "greedy", "least_work", "udc", "dos_plus")  # those in the study
    workflows: PositiveInt = 2000
    load: PositiveFloat = 0.95


class Udc(Settings):
    kernel: int = 6


class Dt(Settings):
    heads: int = 2


class Config(Settings):
    name: str = Field(pattern=r"^\w[\w.-]*$")  # of the folder under data/, and of the MLflow experiment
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
    policy: tuple[str, ...] = ()  # added to the lists; a Python policy to the cloud-edge one
    batch_policy: tuple[str, ...] = ()

    hpc_jobs: HpcJobs = HpcJobs()
    batch_study: PriorisStudy = PriorisStudy()
    edge_study: DosStudy = DosStudy()
    expert: learning.ExpertSettings = learning.ExpertSettings()
    trajectories: learning.TrajectorySettings = learning.TrajectorySettings()
    model: learning.ModelSettings = learning.ModelSettings()
    udc: Udc = Udc()
    dt: Dt = Dt()
    dos_plus: learning.DosPlusSettings = learning.DosPlusSettings()
    latency: LatencySettings = LatencySettings()
    robustness: RobustnessStudy | None = None
    finetune: learning.FinetuneSettings = learning.FinetuneSettings()
    example: Example = Example()

    @field_validator("seeds", mode="before")
    @classmethod
    def _count_or_list(cls, seeds: Any) -> Any:
        return range(seeds) if type(seeds) is int else seeds

    @field_validator("policy", "batch_policy", mode="before")
    @classmethod
    def _commas(cls, names: Any) -> Any:
        return [name.strip() for name in names.split(",")] if isinstance(names, str) else names

    def entry(self, network: str) -> dict[str, Any]:
        target = {"udc": "udc.Udc", "dt": "dt.DecisionTransformer"}[network]
        return {"_target_": f"schedlab.learn.networks.{target}"} | getattr(self, network).model_dump()

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        for name in ("udc", "dt"):
            learning.check_network(name, self.entry(name), self.model)
        if len(set(self.seeds)) < len(self.seeds):
            raise InputError(f"seeds: one is repeated in {list(self.seeds)}")
        if self.name == "raw":
            raise InputError("name: data/raw holds the downloads. Choose another name.")
        for key in ("batch_format", "batch_cpus", "batch_platform"):
            if getattr(self, key) and not self.batch_log:
                raise InputError(f"{key} describes a batch_log, and none is given")
        if self.batch_cpus and self.batch_platform:
            raise InputError("give batch_cpus or batch_platform, not both")
        return self


def load_config(given: dict[str, Any]) -> tuple[Config, dict[str, dict[str, Any]]]:
    """From Snakemake's `config`. Also returns the settings that were given for built-in policies."""
    given = dict(given)
    overrides = parse(split(str(given.pop("hydra", None) or "")))
    experiment = str(overrides.pop("experiment", given.pop("experiment", "default")))
    known = sorted(path.stem for path in (CONF / "experiment").glob("*.yaml"))
    if experiment not in known:
        raise InputError(f"there is no experiment {experiment!r}. Choose from {', '.join(known)}.")
    with initialize_config_dir(str(CONF), version_base=None):
        composed = compose("config", [f"experiment={experiment}"])
    OmegaConf.set_struct(composed, False)
    try:
        values: Any = OmegaConf.to_container(
            OmegaConf.merge({"name": experiment}, composed, given, overrides), resolve=True
        )
    except (OmegaConfBaseException, TypeError) as error:
        raise InputError(f"settings: {' '.join(str(error).split())}") from None
    policies = take_policy_settings(values)
    return Config.checked(values, "settings"), policies
