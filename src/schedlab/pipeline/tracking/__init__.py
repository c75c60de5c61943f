"""Jobs as MLflow runs, and the server that shows them."""
