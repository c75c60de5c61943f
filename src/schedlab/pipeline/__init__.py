"""The stages that Snakemake chains, their configuration and their tracking."""
