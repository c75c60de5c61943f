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


def forget() -> None:
    """Have the next fingerprint read the files again."""
    _parse.cache_clear()


def _path(module: str) -> Path:
    return _SOURCES.joinpath(*module.split(".")).with_suffix(".py")


@cache
def _parse(module: str) -> tuple[str, list[str]]:
    digest, imports = outline(_path(module))
    return digest, [name for name in imports if name.startswith("schedlab.")]


def outline(file: Path) -> tuple[str, list[str]]:
    """The digest of a file's syntax tree, and every name that it imports, with the dots of relative ones."""
    tree = ast.parse(file.read_bytes())
    imports = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            imports += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            package = "." * node.level + (f"{node.module}." if node.module else "")
            imports += [package + alias.name for alias in node.names] + [package[:-1]] * bool(node.module)
        elif isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and ast.get_docstring(node):
            del node.body[0]
    return hashlib.sha256(ast.dump(tree).encode()).hexdigest(), imports
