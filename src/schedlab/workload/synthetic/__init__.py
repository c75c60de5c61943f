"""The synthetic trace: a statistical model of Alibaba's, its fitted parameters, and the writer."""

from schedlab.workload.synthetic.trace import write_synthetic_trace

__all__ = ["write_synthetic_trace"]
