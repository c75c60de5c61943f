"""From what a user typed to a checked study: Hydra composes it, and pydantic checks it."""
