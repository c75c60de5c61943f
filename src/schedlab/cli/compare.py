"""`schedlab compare`."""

from pathlib import Path

from schedlab.cli.output import adding_to, require_writable
from schedlab.cli.request import Request
from schedlab.cli.terminal import show
from schedlab.report.comparison import comparison_page, write_comparison
from schedlab.study.choose import require_running
from schedlab.study.compare import run_comparison
from schedlab.study.simulate import usual_simulator

USUAL_POLICIES = {"batch": "fcfs,easy,prioris_plus", "edge": "heft,peft,greedy,least_work"}


def compare_policies(request: Request, policies: list[str], out: Path) -> None:
    """Each of `policies` may list several, with commas."""
    require_writable(out)
    table = request.read()
    listed = ",".join(policies or [USUAL_POLICIES[usual_simulator(table, request.platform, request.cpus)]])
    require_running(request.settings, (name.strip() for name in listed.split(",")))
    comparison = run_comparison(
        table,
        listed,
        request.platform,
        request.cpus,
        request.scenarios,
        request.settings,
        request.models,
    )
    page = comparison_page(comparison)
    with adding_to(out, request.file) as draft:
        write_comparison(draft, comparison, page)
    show(comparison, page, out)
