"""The workload table, checked and turned into the arrays that the simulators read."""

from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa

from schedlab.base.errors import InputError
from schedlab.workload.estimates import fill_estimates
from schedlab.workload.graph import Graph, build_graph, components
from schedlab.workload.origin import Origin
from schedlab.workload.parsing.lists import find_rows, flatten, label

REQUIRED = ("id", "submit", "runtime", "cpu")
RESOURCES = ("cpu", "memory", "gpu", "io", "network")
COST_PREFIX = "runtime_on_"


def list_column(offsets: np.ndarray, values: np.ndarray | pa.Array) -> pd.arrays.ArrowExtensionArray:
    """A `parents` or `parent_bytes` column whose row t is `values[offsets[t]:offsets[t + 1]]`."""
    return pd.arrays.ArrowExtensionArray(pa.ListArray.from_arrays(pa.array(offsets, pa.int32()), values))


def has_components(table: pd.DataFrame) -> bool:
    """Whether the tasks of some workflow must start together, as those of a sacct log do."""
    return "workflow" in table and Origin.of(table).format == "sacct" and not table["workflow"].is_unique


class Workload:
    """A table that has passed every check. Tasks are its row numbers, and its arrays are read-only."""

    def __init__(self, table: pd.DataFrame) -> None:
        self.table = table
        self.origin = Origin.of(table)
        if missing := [column for column in REQUIRED if column not in table]:
            raise InputError(f"{self.origin.name}: needs the columns {', '.join(missing)}")
        if table.empty:
            raise InputError(f"{self.origin.name}: has no tasks")
        if not table.columns.is_unique:
            repeated = table.columns[table.columns.duplicated()][0]
            raise InputError(f"{self.origin.name}: has two columns named {repeated}")
        self.ids = self._read_ids()
        self.submit = self.numbers("submit")
        self.runtime = self.numbers("runtime")
        self.cpu = self.numbers("cpu")
        self.estimate = self._read_estimates()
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
            values = _floats(self.table[column], dates=column == "submit")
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
        codes, names = pd.factorize(self.table[column], use_na_sentinel=False)
        return codes, ["" if pd.isna(name) else label(name) for name in names]

    @property
    def reveals_runtimes(self) -> bool:
        """Whether policies see the true runtimes, as they do where a file has no estimates at all."""
        return np.array_equal(self.estimate, self.runtime)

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

    def tidy_table(self) -> pd.DataFrame:
        """The table as readers return it: times in seconds, and each edge once, in Arrow lists."""
        graph, origin = self.graph, self.origin
        table = self.table.assign(id=self.ids, submit=self.submit, runtime=self.runtime, cpu=self.cpu)
        if "parents" in table:
            table["parents"] = list_column(graph.first_parent, pa.array(self.ids[graph.parent].to_numpy()))
            if "parent_bytes" in table:
                table["parent_bytes"] = list_column(graph.first_parent, graph.bytes)
        if self._repeating:
            origin = replace(origin, repaired=origin.repaired | {"parent named twice": self._repeating})
        return origin.stamp(table)

    def _read_ids(self) -> pd.Index:
        ids = pd.Index(self.table["id"], tupleize_cols=False)
        if ids.hasnans:
            raise InputError(f"{self.origin.name}: row {ids.isna().argmax() + 1} has no id")
        if ids.dtype.kind not in "iuf" and not isinstance(ids.dtype, pd.StringDtype):
            ids = ids.astype(object).infer_objects()
            ids = ids if ids.dtype.kind in "iuf" else ids.map(label)
        if not ids.is_unique:
            raise InputError(
                f"{self.origin.name}: task {ids[ids.duplicated()][0]} repeats the id of an earlier task"
            )
        return ids

    def _read_estimates(self) -> np.ndarray:
        """Gaps are filled in the table itself, so that every part taken from it has the same estimates."""
        if "estimate" in self.table and 0 < self.table["estimate"].count() < len(self):
            stated = np.where(self.table["estimate"].isna(), np.nan, self.numbers("estimate", 0.0))
            self.table = fill_estimates(self.table.assign(estimate=stated))
            self.origin = Origin.of(self.table)
        return self.numbers("estimate", self.runtime)

    def _read_graph(self) -> Graph:
        self._repeating = 0  # tasks that name a parent more than once
        if "parents" not in self.table:
            self._read_bytes(np.zeros(len(self), np.int64), np.zeros(0, np.int64))  # to refuse any
            return build_graph(np.zeros(len(self) + 1, np.int64), np.zeros(0))
        counts, names = flatten(self.table["parents"], self.ids)
        parent, child = find_rows(self.ids, names), np.repeat(np.arange(len(self)), counts)
        if len(parent) and parent.min() < 0:
            edge = int(parent.argmin())
            raise self.fault(
                child[edge], f"has the parent {label(names.iloc[edge])}, which is not in the table"
            )
        edge_bytes = self._read_bytes(counts, child)
        pair = child * len(self) + parent
        if (np.diff(np.sort(pair, kind="stable")) == 0).any():  # one edge, carrying the bytes of all
            self._repeating = len(np.unique(child[pd.Index(pair).duplicated()]))
            merged, pair = pd.factorize(pair)
            child, parent = np.divmod(pair, len(self))
            counts, edge_bytes = np.bincount(child, minlength=len(self)), np.bincount(merged, edge_bytes)
        return build_graph(np.append(0, counts.cumsum()), parent, edge_bytes)

    def _read_bytes(self, parents: np.ndarray, child: np.ndarray) -> np.ndarray:
        """The bytes on each edge. An empty cell means none on any edge into that task."""
        edge_bytes = np.zeros(len(child))
        if "parent_bytes" not in self.table:
            return edge_bytes
        counts, sizes = flatten(self.table["parent_bytes"])
        if (unmatched := (counts != parents) & (counts > 0)).any():
            task = int(unmatched.argmax())
            raise self.fault(
                task, f"has {counts[task]} parent_bytes for {parents[task]} parents: give one each"
            )
        edge_bytes[counts[child] > 0] = _floats(sizes)
        if not (valid := (edge_bytes >= 0) & (edge_bytes < np.inf)).all():
            raise self.fault(child[valid.argmin()], "has parent_bytes that are not numbers, zero or more")
        return edge_bytes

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


def _floats(column: pd.Series, dates: bool = False) -> np.ndarray:
    """NaN for whatever is not a number. Durations, and dates from the earliest on, become seconds."""
    if column.dtype == object:
        column = column.infer_objects()
    if column.dtype.kind == "M":
        column = column - column.min() if dates else column.astype(str)
    if column.dtype.kind == "m":
        column = column.dt.total_seconds()
    if column.dtype.kind not in "biuf":
        column = pd.to_numeric(column.astype(object), errors="coerce")
    return np.ascontiguousarray(column.to_numpy(np.float64, na_value=np.nan))
