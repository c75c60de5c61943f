"""`schedlab compare`."""

from pathlib import Path

from schedlab.cli.request import Request
from schedlab.cli.terminal import show
from schedlab.report.comparison import comparison_page, write_comparison
from schedlab.report.folder import adding_to
from schedlab.study.compare import run_comparison
from schedlab.study.simulate import usual_simulator

USUAL_POLICIES = {"batch": "fcfs,easy,prioris_plus", "edge": "heft,peft,greedy,least_work"}


def compare_policies(request: Request, policies: str, out: Path) -> None:
    with adding_to(out) as draft:
        table = request.read()
        policies = policies or USUAL_POLICIES[usual_simulator(table, request.platform, request.cpus)]
        comparison = run_comparison(
            table,
            policies,
            request.platform,
            request.cpus,
            request.scenarios,
            request.settings,
            request.models,
        )
        page = comparison_page(comparison)
        write_comparison(draft, comparison, page)
    show(comparison, page, out)
