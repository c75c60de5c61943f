"""The cloud-edge platform: clusters of nodes, a cloud, and the delays between them (DOS, section 3.1)."""

from typing import Literal, Self

import numpy as np
from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, model_validator

from schedlab.base.errors import InputError
from schedlab.base.settings import Settings
from schedlab.workload.table import COST_PREFIX, RESOURCES, Workload


class Node(Settings):
    name: str | None = None  # by default, the node's index
    cluster: NonNegativeInt | Literal["cloud"] = 0
    cpu: PositiveFloat | None = None  # cores; unlimited unless given
    memory: PositiveFloat | None = None  # GiB; likewise
    speed: PositiveFloat = 1.0
    services: tuple[str, ...] | None = None  # all unless given


class Continuum(Settings):
    nodes: tuple[Node, ...] = Field(min_length=1)
    site_delay: NonNegativeFloat = 0.2  # s between two nodes of a cluster, or of the cloud
    cloud_delay: NonNegativeFloat = 2.0  # s between edge and cloud
    bandwidth: PositiveFloat = 125e6  # bytes/s between any two nodes
    one_task_per_node: bool = False  # whatever its demand, as in the classic DAG literature
    cold_start: NonNegativeFloat = 0.0  # s to start a service's container on a node
    keep_alive: NonNegativeFloat = 60.0  # s for which an idle container stays warm
    jitter: NonNegativeFloat = 0.0  # sigma of a log-normal factor, of mean 1, on every delay

    @model_validator(mode="after")
    def _check_nodes(self) -> Self:
        clusters = {node.cluster for node in self.nodes} - {"cloud"}
        if not clusters or clusters != set(range(len(clusters))):
            raise ValueError("nodes: number the clusters from 0 without a gap, with a node in each")
        if len(set(self.names)) < len(self.nodes):
            raise ValueError("nodes: two nodes have the same name")
        return self

    @property
    def names(self) -> list[str]:
        return [node.name or str(index) for index, node in enumerate(self.nodes)]

    @property
    def clusters(self) -> int:
        return len({node.cluster for node in self.nodes} - {"cloud"})

    @property
    def services(self) -> list[str]:
        """The services that some node names."""
        return sorted({service for node in self.nodes for service in node.services or ()})

    @property
    def capacity(self) -> np.ndarray:
        """[node, (cpu, memory)]."""
        if self.one_task_per_node:
            return np.tile([1.0, np.inf], (len(self.nodes), 1))
        return np.array([(node.cpu or np.inf, node.memory or np.inf) for node in self.nodes])

    @property
    def speeds(self) -> np.ndarray:
        return np.array([node.speed for node in self.nodes])

    @property
    def sites(self) -> np.ndarray:
        """Each node's cluster, and -1 for the cloud."""
        return np.array([-1 if node.cluster == "cloud" else node.cluster for node in self.nodes])

    @property
    def power(self) -> float:
        """The sum of cores times speed, against which load is measured. Unlimited nodes do not count."""
        cores = self.capacity[:, 0]
        return float((cores * self.speeds)[cores < np.inf].sum())

    def demands(self, workload: Workload) -> tuple[np.ndarray, np.ndarray]:
        """The cores and memory that each task takes of `capacity`."""
        if self.one_task_per_node:
            return np.ones(len(workload)), np.zeros(len(workload))
        return workload.cpu, workload.numbers("memory", 0.0)

    def lacks(self, workload: Workload) -> dict[str, np.ndarray]:
        """The resources that tasks demand and no node has, each with those tasks."""
        if self.one_task_per_node:  # which sets every demand aside
            return {}
        others = [name for name in RESOURCES if name not in Node.model_fields]
        needed = {name: workload.numbers(name, 0.0) > 0 for name in others if name in workload.table}
        return {name: tasks for name, tasks in needed.items() if tasks.any()}

    def hosts(self, workload: Workload) -> tuple[np.ndarray, list[str], np.ndarray]:
        """Each task's service as a number, the services' names, and who hosts them: [service, node]."""
        codes, labels = workload.codes("service")
        labels = [label.removesuffix(".0") for label in labels]  # empty cells turn 2 into 2.0
        names = list(dict.fromkeys(self.services + labels))  # the platform's keep their numbers
        service = np.array([names.index(label) for label in labels])[codes]
        hosted = [
            [not name or n.services is None or name in n.services for n in self.nodes] for name in names
        ]
        return service, names, np.array(hosted)

    def homes(self, workload: Workload) -> np.ndarray:
        """Each workflow's cluster: as given, else in turn by arrival."""
        homes = np.empty(len(workload.arrival), np.int64)
        homes[np.argsort(workload.arrival, kind="stable")] = np.arange(len(homes)) % self.clusters
        if "home" in workload.table:
            given = workload.table["home"].notna().to_numpy()
            home = workload.numbers("home", 0.0)
            if (unknown := (home >= self.clusters) | (home != np.floor(home))).any():
                task = int(unknown.argmax())
                raise workload.fault(
                    task, f"has home {home[task]:g}, but clusters are 0 to {self.clusters - 1}"
                )
            homes[workload.workflow[given]] = home[given]
            if (differs := given & (homes[workload.workflow] != home)).any():
                raise workload.fault(int(differs.argmax()), "has another home than the rest of its workflow")
        return homes

    def costs(self, workload: Workload) -> np.ndarray:
        """[task, node] seconds where the table has `runtime_on_NODE` columns; else no rows."""
        given = [column for column in map(str, workload.table.columns) if column.startswith(COST_PREFIX)]
        if not given:
            return np.zeros((0, len(self.nodes)))
        costs = workload.runtime[:, None] / self.speeds
        index = {str(node): node for node in range(len(self.nodes))}
        index |= {name.lower(): node for node, name in enumerate(self.names)}
        index |= {name: node for node, name in enumerate(self.names)}
        taken: dict[int, str] = {}
        for column in given:
            name = column.removeprefix(COST_PREFIX)
            if (node := index.get(name, index.get(name.lower()))) is None:
                raise InputError(
                    f"{workload.origin.name}: column {column} names no node of the platform, "
                    f"whose nodes are {', '.join(self.names)}"
                )
            if taken.setdefault(node, column) != column:
                raise InputError(f"{workload.origin.name}: {taken[node]} and {column} name the same node")
            costs[:, node] = workload.numbers(column, costs[:, node])
        return costs

    def delay_factors(self, workload: Workload, seed: int) -> tuple[np.ndarray, np.ndarray]:
        """Jitter on each task's input from its master, and on each edge: the same for every policy."""
        draws = len(workload) + len(workload.graph.parent)
        rng = np.random.default_rng(seed)
        factors = rng.lognormal(-(self.jitter**2) / 2, self.jitter, draws) if self.jitter else np.ones(draws)
        return factors[: len(workload)], factors[len(workload) :]
