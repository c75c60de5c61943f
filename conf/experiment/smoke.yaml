# @package _global_
# Every stage, tiny. It shows that the pipeline works; its figures mean nothing.
seeds: 1
synthetic: {workflows: 3000}
policies:
  batch: [prioris, fcfs, sjf, fcfs_blind_2]
  edge: [heft, peft, est, greedy, least_work, ac, dt, udc, dos_plus]
hpc_jobs: {jobs: 300}
edge_study: {scales: [100, 400], top_scale: 400, sweep_workflows: 200, sweep_loads: [0.8, 0.95]}
expert: {episodes: 16, workflows: 100, rounds: 2, updates: 30, validation: {episodes: 2, workflows: 100}}
trajectories: {episodes: 5, workflows: 200}
model: {width: 32, steps: 60, validation: {episodes: 1, workflows: 100}}
dos_plus: {generations: 3, pairs: 2, busy: {episodes: 2, workflows: 400}, calm: {episodes: 2, workflows: 200}}
latency: {decisions: 50}
example: {workflows: 200}
