"""The simulator as a decision process: observations, rewards and episodes."""
