"""Evidence from running the old and the new code on the same generated inputs."""
