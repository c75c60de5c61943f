"""The best plain rule that we found: small and wide first, and the unhurried on cheap nodes."""

import numpy as np

from schedlab.edge.dispatching.dispatcher import Dispatcher
from schedlab.edge.dispatching.pricing import SHARED, TERMS, dispatch_by_price
from schedlab.edge.rl.task_features import FEATURES, task_features
from schedlab.edge.state import State

# Each term of `pricing`: a constant, and its weights on features. Chosen on the traces' earlier halves.
_RULE = {
    "order": (0, {"cpu": -5, "work": 3}),
    "patience": (-0.5, {"cpu": -1, "slack": -1}),
    "room": (-1, {"cpu": 1, "estimate": -1, "slack": 3, "work": 2}),
    "idling": (0, {}),
    "splitting": (2, {"slack": 2}),
    "speed": (-1.5, {"critical_path": -2, "slack": 3, "work": 1}),
}
_SHARED = {"charge_backlog": 3, "wait_backlog": 3, "least_gain": 2, "least_gain_share": 0.1}

BIAS = np.array([_RULE[term][0] for term in TERMS], np.float32)
WEIGHTS = np.array([[_RULE[term][1].get(name, 0) for name in FEATURES] for term in TERMS], np.float32)
SHARED_TERMS = np.log([_SHARED[term] for term in SHARED], dtype=np.float32)


class LeastWorkPlus(Dispatcher):
    def dispatch(self, state: State, seed: int) -> None:
        dispatch_by_price(state, task_features(state) @ WEIGHTS.T + BIAS, SHARED_TERMS)
