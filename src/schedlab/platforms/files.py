"""Platforms from YAML files: the user's, or the entries of `conf/platform/`."""

from functools import cache
from pathlib import Path
from typing import Any

from schedlab.base.errors import InputError
from schedlab.base.project import options
from schedlab.base.settings import read_yaml
from schedlab.platforms.continuum import Continuum
from schedlab.platforms.pools import Pools
from schedlab.workload.origin import Origin

Platform = Continuum | Pools


def load_platform(source: Platform | dict[str, Any] | str | Path) -> Platform:
    """From a file, the name of an entry, or the mapping that a file would hold."""
    if isinstance(source, Platform):
        return source
    if isinstance(source, dict):
        values, name = source, "platform"
    else:
        name, named = str(source), options("platform")
        if not (path := named.get(name, Path(source))).is_file():
            raise InputError(f"platform {source} is neither a file nor one of {', '.join(named)}")
        values = _parsed(path, path.read_bytes())
    if "pools" not in values and "nodes" not in values:
        raise InputError(
            f"{name}: needs `nodes` for the cloud-edge simulator, or `pools` for the batch one"
            + ". To change a part of one, name it too: platform=default" * isinstance(source, dict)
        )
    return Pools.checked(values, name) if "pools" in values else Continuum.checked(values, name)


@cache
def _parsed(path: Path, content: bytes) -> dict[str, Any]:
    """Once for each content, as parsing takes longer than simulating a small workflow."""
    return read_yaml(path)


def machine_size(platform: Platform | None, cpus: float | None) -> float | None:
    """The cores that a reader is to allow a job, where the user has overruled what a log says."""
    return max(pool.cpu for pool in platform.pools.values()) if isinstance(platform, Pools) else cpus


def continuum_for(origin: Origin, source: Any = None) -> Continuum:
    """The cloud-edge platform asked for; by default the small one for a benchmark DAG."""
    platform = load_platform(source or ("small" if origin.format in ("wfformat", "dax") else "default"))
    if not isinstance(platform, Continuum):
        raise InputError("cloud-edge policies need a platform with `nodes`, and this one has `pools`")
    return platform
