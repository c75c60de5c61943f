# Three edge clusters and a finite cloud. DOS publishes the layout; the figures are chosen.
nodes:
  - {cluster: 0, cpu: 16, memory: 32, speed: 0.8, services: [0, 1, 2]}
  - {cluster: 0, cpu: 32, memory: 64, speed: 1.0, services: [0, 1, 3, 4]}
  - {cluster: 0, cpu: 32, memory: 128, speed: 1.2, services: [1, 2, 3, 5]}
  - {cluster: 0, cpu: 64, memory: 128, speed: 1.5, services: [0, 2, 3, 4, 5]}
  - {cluster: 1, cpu: 16, memory: 32, speed: 0.7, services: [0, 1, 3]}
  - {cluster: 1, cpu: 32, memory: 64, speed: 1.0, services: [0, 1, 2, 4]}
  - {cluster: 1, cpu: 48, memory: 96, speed: 1.3, services: [1, 3, 4, 5]}
  - {cluster: 1, cpu: 48, memory: 128, speed: 1.4, services: [0, 2, 3, 5]}
  - {cluster: 2, cpu: 16, memory: 64, speed: 0.9, services: [0, 1, 2]}
  - {cluster: 2, cpu: 32, memory: 64, speed: 1.1, services: [0, 2, 3, 4]}
  - {cluster: 2, cpu: 32, memory: 96, speed: 1.2, services: [1, 3, 4, 5]}
  - {cluster: 2, cpu: 64, memory: 128, speed: 1.6, services: [0, 1, 2, 4, 5]}
  - {cluster: cloud, cpu: 96, memory: 256, speed: 2.0}
  - {cluster: cloud, cpu: 96, memory: 256, speed: 2.0}
  - {cluster: cloud, cpu: 96, memory: 256, speed: 2.0}
