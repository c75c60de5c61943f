import tiny_problem as tiny

from schedlab.study.choose import choose
from schedlab.study.dos.latency import measure_latency
from schedlab.study.dos.scales import DosStudy, LatencySettings


def test_each_model_is_timed_by_both_methods_at_every_scale(trained):
    models = {name: trained / name for name in ("udc", "dt", "gru", "dos_plus")}
    networks = {name: tiny.network(name) for name in ("udc", "dt", "gru")}
    settings = (DosStudy(scales=[20, 40]), LatencySettings(decisions=4, turns=2))
    table = measure_latency(
        tiny.workload(0), tiny.PLATFORM, models, {"heft": choose("heft").scheduler}, *settings, 0, networks
    )
    timed = table.groupby(["policy", "method", "includes_simulator"])["workflows"].apply(list).to_dict()
    alone = [(name, method, False) for name in networks for method in ("eager", "deployed")]
    assert timed == {
        key: [20, 40] for key in [*alone, ("dos_plus", "deployed", True), ("heft", "deployed", True)]
    }
    assert (table["p50_us"] > 0).all()
