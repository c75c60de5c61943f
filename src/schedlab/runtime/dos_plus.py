"""`dos_plus`, deployed: a network gives each task its place in the order, and its terms for placement."""

from schedlab.edge.dispatching.dispatcher import Dispatcher
from schedlab.edge.dispatching.pricing import dispatch_by_price
from schedlab.edge.rl.task_features import task_features
from schedlab.edge.state import State
from schedlab.runtime.model_folder import ModelScheduler, read_card
from schedlab.runtime.network import open_network


class DosPlus(Dispatcher, ModelScheduler):
    """The network sees no node, so it takes any platform."""

    def dispatch(self, state: State, seed: int) -> None:
        read_card(self.folder)  # refuses a newer format
        # A task's terms depend on its own workflow alone, so one call can serve every arrival.
        terms, shared = open_network(self.folder, "terms").run(None, {"features": task_features(state)})
        dispatch_by_price(state, terms, shared[0])
