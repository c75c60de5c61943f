"""Every job of an experiment, with just the settings and the code that its result depends on."""

import hashlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from pydantic_core import to_jsonable_python

from schedlab.base.errors import InputError
from schedlab.base.fingerprint import fingerprint
from schedlab.pipeline.config import Config
from schedlab.pipeline.entrants import Entrant, Entrants, names
from schedlab.pipeline.job import Job
from schedlab.pipeline.project import PACKAGE
from schedlab.pipeline.tracking.store import public_uri
from schedlab.platforms.continuum import Continuum
from schedlab.platforms.files import continuum_for, load_platform, machine_size
from schedlab.policies import BATCH, EDGE, LEARNED
from schedlab.workload.origin import Origin
from schedlab.workload.readers.formats import READERS, format_of


class Student(NamedTuple):
    network: str
    settings: str  # their key
    order: str  # of ready tasks, in the trajectories that it learns from


STUDENTS = {
    "udc": Student("schedlab.learn.networks.udc:Udc", "udc", "arrival"),
    "udc_random": Student("schedlab.learn.networks.udc:Udc", "udc", "random"),
    "dt": Student("schedlab.learn.networks.dt:DecisionTransformer", "dt", "arrival"),
}


class Plan:
    def __init__(self, config: Config, entrants: Entrants) -> None:
        self.config, self.entrants = config, entrants
        self.edge = {entrant.name: entrant for entrant in entrants.edge}
        self.learned = [name for name in self.edge if name in LEARNED]
        self.students = [name for name in self.learned if name in STUDENTS]
        self.tuned = [name for name in self.learned if name in ("udc", "dos_plus") and config.robustness]
        self.drawn = [name for name in config.example.policies if name in self.edge] or [*self.edge][:1]
        self.format = _format(config, "trace_file", "trace_format") or "alibaba"
        self.platform = continuum_for(Origin(format=self.format), config.platform)
        self.pools = load_platform(config.batch_platform) if config.batch_platform else None
        if isinstance(self.pools, Continuum):
            raise InputError("batch_platform needs a platform with `pools`, and this one has `nodes`")
        stages = (
            self._trace,
            self._batch,
            self._log,
            self._training,
            self._edge,
            self._robustness,
            self._results,
        )
        self.jobs = {job.name: job for jobs in stages for job in jobs()}  # each after those that it reads

    def _job(
        self,
        stage: str,
        policy: str | None = None,
        seed: int | None = None,
        code: Iterable[str] = (),
        module: str | None = None,
        **settings: Any,
    ) -> Job:
        """`code` lists what the stage loads by name, as "module" or "module:attribute"."""
        module = f"schedlab.pipeline.stages.{module or stage}"
        digest = fingerprint(module, *(reference.partition(":")[0] for reference in code))
        return Job(self.config.name, stage, module, policy, seed, to_jsonable_python(settings), digest)

    def _simulation(self, stage: str, entrant: Entrant, seed: int | None, **settings: Any) -> Job:
        code = [entrant.reference, *settings.pop("code", [])]
        return self._job(stage, entrant.name, seed, code, scheduler=entrant.describe(), **settings)

    def _trace(self) -> Iterator[Job]:
        config = self.config
        if not config.trace_file and config.download:
            yield self._job("download_trace", download=config.download)
        elif not config.trace_file:
            yield self._job("generate_trace", synthetic=config.synthetic)
        yield self._job("extract", code=[READERS[self.format]], file=config.trace_file, format=self.format)

    def _batch(self) -> Iterator[Job]:
        for seed in self.config.seeds:
            yield self._job("generate_jobs", seed=seed, hpc_jobs=self.config.hpc_jobs)
            for entrant in self.entrants.batch:
                yield self._simulation("simulate_batch", entrant, seed, batch_study=self.config.batch_study)

    def _log(self) -> Iterator[Job]:
        config = self.config
        if not (format := _format(config, "batch_log", "batch_format")):
            return
        machine: dict[str, Any] = {"cpus": config.batch_cpus, "pools": self.pools}
        cpus = machine_size(self.pools, config.batch_cpus)
        source: dict[str, Any] = {"file": config.batch_log, "format": format, "cpus": cpus}
        yield self._job("extract_log", code=[READERS[format]], module="extract", **source)
        for entrant in self.entrants.log:
            yield self._simulation("simulate_log", entrant, None, **machine)

    def _training(self) -> Iterator[Job]:
        config, platform = self.config, self.platform
        for seed in config.seeds:
            if self.students or "ac" in self.learned:
                yield self._job("train_expert", "ac", seed, platform=platform, expert=config.expert)
            for order in dict.fromkeys(STUDENTS[name].order for name in self.students):
                yield self._job("collect", order, seed, platform=platform, trajectories=config.trajectories)
            for name in self.students:
                network, key, _ = STUDENTS[name]
                settings: dict[str, Any] = {"network": config.entry(key), "model": config.model}
                yield self._job("train_student", name, seed, [network], platform=platform, **settings)
            if "dos_plus" in self.learned:
                yield self._job(
                    "train_dos_plus", "dos_plus", seed, platform=platform, dos_plus=config.dos_plus
                )

    def _edge(self) -> Iterator[Job]:
        config = self.config
        study: dict[str, Any] = {"platform": self.platform, "edge_study": config.edge_study}
        for seed in config.seeds:
            for name, entrant in self.edge.items():
                stage = "evaluate" if name in LEARNED else "simulate_edge"
                yield self._simulation(stage, entrant, seed, module="simulate_edge", **study)
        timed = {name: entrant.describe() for name, entrant in self.edge.items() if name in EDGE}
        yield self._job(
            "measure_latency",
            code=[self.edge[name].reference for name in [*timed, *self.learned]],
            latency=config.latency,
            heuristics=timed,
            models=self.learned,
            networks={name: config.entry(STUDENTS[name].settings) for name in self.students},
            scenario_seed=config.seeds[0],
            **study,
        )

    def _robustness(self) -> Iterator[Job]:
        config = self.config
        study: dict[str, Any] = {"platform": self.platform, "robustness": config.robustness}
        for seed in config.seeds if config.robustness else ():
            for entrant in self.edge.values():
                yield self._simulation("disturb", entrant, seed, **study)
            for name in self.tuned:
                tuning = {
                    "finetune": config.finetune,
                    "network": config.entry(name) if name in STUDENTS else None,
                }
                yield self._job("finetune", f"{name}_finetuned", seed, **study | tuning)

    def _results(self) -> Iterator[Job]:
        config = self.config
        listed = {key: names(group) for key, group in vars(self.entrants).items()}
        yield self._job("tabulate", policies=listed, seeds=config.seeds, robustness=bool(config.robustness))
        yield self._job("track", store=public_uri())
        yield self._job(
            "write_report",
            code=[BATCH["easy"], *(self.edge[name].reference for name in self.drawn)],
            platform=self.platform,
            example=config.example,
            drawn={name: self.edge[name].describe() for name in self.drawn},
            scenario_seed=config.seeds[0],
            cpus=config.batch_cpus,
            pools=self.pools,
            templates=_templates(),
        )


def _format(config: Config, file_key: str, format_key: str) -> str | None:
    """Of the user's file, if there is one."""
    file, format = getattr(config, file_key), getattr(config, format_key)
    if not file:
        return None
    if not Path(file).exists():
        raise InputError(f"{file_key}: there is no file or folder {file}")
    if format and format not in READERS:
        raise InputError(f"{format_key}: there is no format {format!r}. Choose from {', '.join(READERS)}.")
    try:
        return format or format_of(file)
    except InputError as error:
        raise InputError(str(error).replace("--format", f"--config {format_key}=FORMAT")) from None


def _templates() -> str:
    """A digest of the report's files that are not Python."""
    files = sorted((PACKAGE / "report").rglob("*.*"))
    contents = (path.read_bytes() for path in files if path.is_file() and ".py" not in path.name)
    return hashlib.sha256(b"".join(contents)).hexdigest()[:16]
