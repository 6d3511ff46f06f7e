"""Evidence that the project's own checks notice when the new code is damaged."""
