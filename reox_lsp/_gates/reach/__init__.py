"""Evidence that the project's own checks ran the changed code, from probes in the source."""
