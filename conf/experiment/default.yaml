# @package _global_
# Both studies at the papers' scales, offline, on the synthetic trace.
seeds: 3
