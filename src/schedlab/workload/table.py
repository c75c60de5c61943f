"""The workload table, checked and turned into the arrays that the simulators read."""

from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from schedlab.base.errors import InputError
from schedlab.workload.graph import Graph, build_graph, components
from schedlab.workload.origin import Origin

REQUIRED = ("id", "submit", "runtime", "cpu")
RESOURCES = ("cpu", "memory", "gpu", "io", "network")
COST_PREFIX = "runtime_on_"


def list_column(offsets: np.ndarray, values: np.ndarray | pa.Array) -> pd.arrays.ArrowExtensionArray:
    """A `parents` or `parent_bytes` column whose row t is `values[offsets[t]:offsets[t + 1]]`."""
    return pd.arrays.ArrowExtensionArray(pa.ListArray.from_arrays(pa.array(offsets, pa.int32()), values))


class Workload:
    """A table that has passed every check. Tasks are its row numbers, and its arrays are read-only."""

    def __init__(self, table: pd.DataFrame) -> None:
        self.table = table
        self.origin = Origin.of(table)
        if missing := [column for column in REQUIRED if column not in table]:
            raise InputError(f"{self.origin.name}: needs the columns {', '.join(missing)}")
        if table.empty:
            raise InputError(f"{self.origin.name}: has no tasks")
        self.ids = pd.Index(table["id"])
        if not self.ids.is_unique:
            raise self.fault(int(self.ids.duplicated().argmax()), "repeats the id of an earlier task")
        self.submit = self.numbers("submit")
        self.runtime = self.numbers("runtime")
        self.cpu = self.numbers("cpu")
        self.estimate = self.numbers("estimate", self.runtime)
        self.graph = self._read_graph()
        self._check_graph()

    def __len__(self) -> int:
        return len(self.ids)

    def fault(self, task: int, problem: str) -> InputError:
        """An error that names the file and the task."""
        return InputError(f"{self.origin.name}: task {self.ids[task]} {problem}")

    def numbers(self, column: str, default: float | np.ndarray | None = None) -> np.ndarray:
        """A column of finite numbers, none negative. `default` stands in for it, or for its empty cells."""
        if column not in self.table:
            values = np.full(len(self), default, np.float64)
        else:
            values = np.ascontiguousarray(pd.to_numeric(self.table[column], errors="coerce"), np.float64)
            if default is not None and np.isnan(values.min()):
                values = np.where(self.table[column].isna(), default, values)
            if not (values.min() >= 0 and values.max() < np.inf):
                task = int(np.argmin((values >= 0) & (values < np.inf)))
                found = self.table[column].iloc[task]
                problem = f"has no {column}" if pd.isna(found) else f"has {column} {found}"
                raise self.fault(task, f"{problem}: give a number, zero or more")
        values = values.view()
        values.flags.writeable = False  # always, so that each kernel is compiled for one array type
        return values

    def codes(self, column: str) -> tuple[np.ndarray, list[str]]:
        """A column of labels as numbers from 0, and the label of each. No label is the label ""."""
        if column not in self.table:
            return np.zeros(len(self), np.int64), [""]
        codes, labels = pd.factorize(self.table[column], use_na_sentinel=False)
        return codes, ["" if pd.isna(label) else str(label) for label in labels]

    @cached_property
    def workflow(self) -> np.ndarray:
        """Each task's workflow, numbered from 0 in the order of their first rows."""
        if "workflow" not in self.table:
            return pd.factorize(components(self.graph))[0]
        workflow = pd.factorize(self.table["workflow"])[0]
        if workflow.min() < 0:
            raise self.fault(int(workflow.argmin()), "names no workflow, where other tasks do")
        return workflow

    @cached_property
    def arrival(self) -> np.ndarray:
        """Each workflow's earliest submit time."""
        arrival = np.full(self.workflow.max() + 1, np.inf)
        np.minimum.at(arrival, self.workflow, self.submit)
        return arrival

    def _read_graph(self) -> Graph:
        if "parents" not in self.table:
            return build_graph(np.zeros(len(self) + 1), np.zeros(0))
        counts, names = self._lists("parents")
        parent = self.ids.get_indexer(names)
        edge_bytes = self._lists("parent_bytes")[1] if "parent_bytes" in self.table else None
        if len(parent) and parent.min() < 0:
            edge = int(parent.argmin())
            task = int(np.searchsorted(counts.cumsum(), edge, side="right"))
            raise self.fault(task, f"has the parent {names[edge]}, which is not in the table")
        return build_graph(np.append(0, counts.cumsum()), parent, edge_bytes)

    def _lists(self, column: str) -> tuple[np.ndarray, np.ndarray]:
        """The length of each cell of a column of lists, and all their items."""
        cells = pa.array(self.table[column], from_pandas=True)
        counts = pc.list_value_length(cells).fill_null(0)
        return counts.to_numpy(), pc.list_flatten(cells).to_numpy(zero_copy_only=False)

    def _check_graph(self) -> None:
        graph = self.graph
        if len(graph.topological) < len(self):
            raise self.fault(self._task_on_cycle(), "is on a cycle of dependencies")
        if len(graph.parent) and "workflow" in self.table:
            crosses = self.workflow[graph.parent] != self.workflow[graph.child]
            if crosses.any():
                edge = crosses.argmax()
                parent = self.ids[graph.parent[edge]]
                raise self.fault(graph.child[edge], f"has the parent {parent}, which is in another workflow")

    def _task_on_cycle(self) -> int:
        """Walk up through tasks that could not be sorted, until one comes round again."""
        graph = self.graph
        unsorted = np.ones(len(self), bool)
        unsorted[graph.topological] = False
        task, walked = int(unsorted.argmax()), set()
        while task not in walked:
            walked.add(task)
            parents = graph.parent[graph.first_parent[task] : graph.first_parent[task + 1]]
            task = int(parents[unsorted[parents]][0])
        return task
