# snakemake --workflow-profile slurm, with the extra `slurm` installed. Memory is in MB and time in minutes;
# both allow for the experiment `paper`. Downloading, tabulating and tracking run where Snakemake does.
__use_yte__: true
__definitions__: ["import schedlab.pipeline.launch as launch; launch.refuse_dotted_keys()"]

# A job's key covers its settings, code and inputs. schedlab's own lock ends with its process.
rerun-triggers: mtime
rerun-incomplete: true
nolock: true
scheduler: greedy
quiet: ?launch.unprinted()

executor: slurm
jobs: 100
cores: 400
latency-wait: 60

default-resources: {mem_mb: 4000, runtime: 60}
set-threads: {measure_latency: 1}
set-resources:
  extract: {mem_mb: 8000}
  simulate_edge: {mem_mb: 6000}
  train_expert: {mem_mb: 6000, runtime: 240}
  collect: {mem_mb: 6000}
  train_student: {mem_mb: 8000, runtime: 240, gpu: 1}
  train_dos_plus: {mem_mb: 6000, runtime: 240}
  evaluate: {mem_mb: 6000}
  measure_latency: {mem_mb: 6000, slurm_extra: "'--exclusive'"}
  disturb: {mem_mb: 6000}
  finetune: {mem_mb: 8000, runtime: 480, gpu: 1}
  finetune_dos_plus: {mem_mb: 6000, runtime: 480}
  write_report: {mem_mb: 6000}
