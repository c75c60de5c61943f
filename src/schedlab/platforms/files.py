"""Platforms from YAML files: the user's, or those that ship with the package."""

from functools import cache
from pathlib import Path
from typing import Any

from schedlab.base.errors import InputError
from schedlab.base.settings import read_yaml
from schedlab.platforms.continuum import Continuum
from schedlab.platforms.pools import Pools
from schedlab.workload.origin import Origin

Platform = Continuum | Pools
SHIPPED = Path(__file__).with_name("shipped")


def load_platform(source: Platform | dict[str, Any] | str | Path) -> Platform:
    """From a file, the name of a shipped platform, or the mapping that a file would hold."""
    if isinstance(source, Platform):
        return source
    if isinstance(source, dict):
        values, name = source, "platform"
    else:
        name = str(source)
        if name not in _shipped() and not Path(source).is_file():
            raise InputError(f"platform {source} is neither a file nor one of {', '.join(_shipped())}")
        values = _shipped().get(name) or read_yaml(Path(source))
    if "pools" not in values and "nodes" not in values:
        raise InputError(f"{name}: needs `nodes` for the cloud-edge simulator, or `pools` for the batch one")
    return Pools.checked(values, name) if "pools" in values else Continuum.checked(values, name)


@cache
def _shipped() -> dict[str, dict[str, Any]]:
    return {path.stem: read_yaml(path) for path in sorted(SHIPPED.glob("*.yaml"))}


def machine_size(platform: Platform | None, cpus: float | None) -> float | None:
    """The cores that a reader is to allow a job, where the user has overruled what a log says."""
    return max(pool.cpu for pool in platform.pools.values()) if isinstance(platform, Pools) else cpus


def continuum_for(origin: Origin, source: Any = None) -> Continuum:
    """The cloud-edge platform asked for; by default the small one for a benchmark DAG."""
    platform = load_platform(source or ("small" if origin.format in ("wfformat", "dax") else "default"))
    if not isinstance(platform, Continuum):
        raise InputError("cloud-edge policies need a platform with `nodes`, and this one has `pools`")
    return platform
