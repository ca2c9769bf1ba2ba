"""The model registry: each project's models, as numbered versions that never change."""
