"""`schedlab tune`."""

from pathlib import Path

from tqdm import tqdm

from schedlab.base.errors import InputError
from schedlab.cli.output import adding_to, require_writable
from schedlab.cli.request import Request
from schedlab.cli.terminal import show
from schedlab.report.comparison import BASELINE, comparison_page, write_comparison
from schedlab.study.benches.batch import BatchBench
from schedlab.study.choose import Candidate, require_running
from schedlab.study.compare import Scenarios, run_comparison
from schedlab.study.models import DEFAULT_MODELS
from schedlab.study.tune import tune

TUNED = "tuned"


def tune_policy(request: Request, policy: str, trials: int | None, seed: int, out: Path) -> None:
    if request.scenarios != Scenarios() or request.models != DEFAULT_MODELS:
        raise InputError(
            "tune runs the log as it stands: leave out load=, workflows=, seeds= and experiment="
        )
    require_running(request.settings, [policy, BASELINE])
    require_writable(out)
    table = request.read()
    pools = BatchBench.of(table, request.platform, request.cpus).platform
    with tqdm(desc="Tuning", unit=" trials", disable=None, leave=False) as bar:

        def progress(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        tuned = tune(table, pools, policy, trials, seed, progress, request.settings.get(policy))
    policies = [Candidate(TUNED, tuned.scheduler, "batch"), BASELINE, policy]
    comparison = run_comparison(tuned.held_out, policies, pools, settings=request.settings)
    page = comparison_page(comparison, TUNED, [*tuned.notes, tuned.yaml])
    with adding_to(out, request.file) as draft:
        write_comparison(draft, comparison, page)
        (draft / f"{TUNED}.yaml").write_text(tuned.yaml, encoding="utf-8")
    show(comparison, page, out)
    print()
    print(*tuned.notes, f"Use the tuned policy with --policy {out / TUNED}.yaml", sep="\n\n")
