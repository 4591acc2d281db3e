"""The rows of scripts/gpu-check."""
