# Four processors for a single benchmark DAG: one task at a time on each, and 1 Gbit/s between them.
one_task_per_node: true
site_delay: 0
bandwidth: 125000000
nodes:
  - {speed: 0.5}
  - {speed: 1.0}
  - {speed: 1.5}
  - {speed: 2.0}
