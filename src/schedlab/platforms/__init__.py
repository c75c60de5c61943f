"""What tasks run on: nodes and delays, pools of resources, and capacity over time."""
