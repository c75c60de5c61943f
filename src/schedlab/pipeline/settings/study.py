"""A study as the rules see it: checked settings, and the policies that take part."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from schedlab.base.errors import InputError
from schedlab.base.project import options
from schedlab.learn.settings import check_network
from schedlab.pipeline.launch import is_cluster_job
from schedlab.pipeline.settings.compose import composed
from schedlab.pipeline.settings.config import Config, Example
from schedlab.pipeline.settings.entrants import Entrant, by_name, learner, ready_made
from schedlab.pipeline.settings.overrides import grid, single_value, take_policy_settings
from schedlab.platforms.continuum import Continuum
from schedlab.platforms.files import continuum_for, load_platform, machine_size
from schedlab.policies import ALIASES, EDGE, LEARNED
from schedlab.study.choose import require_running
from schedlab.workload.origin import Origin
from schedlab.workload.readers.formats import READERS, format_of

RANDOM_ORDER = "_random"  # after a network's name: it learns from tasks that come in a random order
FINETUNED = ("udc", "dos_plus")


class Study:
    def __init__(self, given: dict[str, Any], point: Sequence[str] = ()) -> None:
        """`given` is Snakemake's `config`, and `point` the overrides that make this one point of a sweep."""
        values, self.named = composed(given, point)
        self._networks = {name: values.pop(name) for name in options("network")}
        self._of_policies = take_policy_settings(values)
        self.config = config = Config.checked(values, "settings")
        self.point, self.swept, self.seeds = list(point), dict(map(single_value, point)), list(config.seeds)
        self._enter_policies()

        self.trace_format = _format(config, "trace_file", "trace_format") or "alibaba"
        platform = continuum_for(Origin(format=self.trace_format), config.platform)
        pools = load_platform(config.batch_platform) if config.batch_platform else None
        if isinstance(pools, Continuum):
            raise InputError("batch_platform needs a platform with `pools`, and this one has `nodes`")
        self.log_format = _format(config, "batch_log", "batch_format")
        self.log_cpus = machine_size(pools, config.batch_cpus)

        networks = {name: self._networks[name] for name in map(self.network_of, self.students)}
        if networks.keys() - LEARNED:
            sys.path.append(str(Path.cwd()))  # where a user's `_target_` lies
        for name, entry in networks.items() if not is_cluster_job() else ():  # which would check them anew
            check_network(name, entry, config.model)
        self.as_given = config.model_dump(mode="json") | networks | self._of_policies
        self.settings = self.as_given | {"platform": platform, "pools": pools, "cpus": config.batch_cpus}
        self.points: list[Study] = []
        if not point:
            self.points = [Study(given, point) for point in grid(config.sweep)] if config.sweep else []
            running = [name for study in (self, *self.points) for name in study.policies]
            with_settings = [*self._of_policies, *self.named.intersection(self._networks)]
            require_running(with_settings, [*running, *map(self.network_of, running)])

    def _enter_policies(self) -> None:
        config = self.config
        for name in config.network:
            if name not in self._networks:
                raise InputError(
                    f"network: there is no conf/network/{name}.yaml. Choose from {', '.join(self._networks)}."
                )
        added = self._entrants([*config.policy, *config.network])
        to_edge = [entrant for entrant in added if entrant.simulator != "batch"]
        to_batch = [entrant for entrant in added if entrant not in to_edge]
        to_batch += self._entrants(config.batch_policy)
        batch, edge, log = (self._entrants(names) for names in config.policies.model_dump().values())
        self.batch = by_name(batch + to_batch, "batch") if "prioris" in config.studies else {}
        self.edge = by_name(edge + to_edge, "edge") if "dos" in config.studies else {}
        self.log = by_name(log + to_batch, "batch") if config.batch_log else {}
        self.policies = by_name([*self.batch.values(), *self.edge.values(), *self.log.values()])
        if not self.policies:
            raise InputError("no policy is left to study. See the keys studies, policies and batch_log.")
        if idle := [entrant.name for entrant in to_edge + to_batch if entrant.name not in self.policies]:
            raise InputError(f"policy {idle[0]} would not run, as the key studies leaves its study out")

        self.learned = [name for name, entrant in self.edge.items() if entrant.trained_by]
        self.students = [name for name in self.learned if self.edge[name].trained_by == "train_student"]
        self.timed = [name for name in self.edge if name in EDGE]
        self.finetuned = [name for name in self.learned if name in FINETUNED and config.robustness]
        drawn = [ALIASES.get(name, name) for name in config.example.policies]
        self.drawn = [name for name in drawn if name in self.edge] or [*self.edge][:1]
        if unknown := set(drawn).difference(self.edge, EDGE, LEARNED, Example().policies):
            raise InputError(f"example.policies: the study has no cloud-edge policy {min(unknown)}")

    def _entrants(self, texts: Sequence[str]) -> list[Entrant]:
        return [
            learner(name)
            if name in LEARNED or self.network_of(name) in self._networks
            else ready_made(name, self._of_policies)
            for name in (ALIASES.get(text, text) for text in texts)
        ]

    @staticmethod
    def network_of(student: str) -> str:
        return student.removesuffix(RANDOM_ORDER)

    @staticmethod
    def order_of(student: str) -> str:
        """Of ready tasks, in the trajectories that the student learns from."""
        return "random" if student.endswith(RANDOM_ORDER) else "arrival"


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
