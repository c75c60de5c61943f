"""A hash of modules and all that they import from this package, blind to comments and layout."""

import ast
import hashlib
from functools import cache
from pathlib import Path

_SOURCES = Path(__file__).parents[2]


def fingerprint(*modules: str) -> str:
    """Changes when, and only when, the code of these modules or of their imports does."""
    reached: set[str] = set()
    pending = list(modules)
    while pending:
        module = pending.pop()
        if module not in reached and _path(module).is_file():
            reached.add(module)
            pending += _parse(module)[1]
    digests = "".join(_parse(module)[0] for module in sorted(reached))
    return hashlib.sha256(digests.encode()).hexdigest()[:16]


def _path(module: str) -> Path:
    return _SOURCES.joinpath(*module.split(".")).with_suffix(".py")


@cache
def _parse(module: str) -> tuple[str, list[str]]:
    """The digest of a module's syntax tree, and the names in this package that it imports."""
    tree = ast.parse(_path(module).read_bytes())
    imports = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            imports += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module:
            imports += [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
        elif isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and ast.get_docstring(node):
            del node.body[0]
    digest = hashlib.sha256(ast.dump(tree).encode()).hexdigest()
    return digest, [name for name in imports if name.startswith("schedlab.")]
