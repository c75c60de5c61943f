# @package _global_
# The whole of Alibaba's cluster-trace-v2018, with larger models and longer training. Meant for a GPU.
download:
  url: http://aliopentrace.oss-cn-beijing.aliyuncs.com/v2018Traces/batch_task.tar.gz
  sha256: 7c4b32361bd1ec2083647a8f52a6854a03bc125ca5c202652316c499fbf978c6
seeds: 5
expert: {width: 128, rounds: 30}
trajectories: {episodes: 100}
model: {width: 128, layers: 3, steps: 20000, batch: 256, lr: 0.001, validation: {episodes: 6}}
dt: {heads: 4}
latency: {decisions: 5000}
