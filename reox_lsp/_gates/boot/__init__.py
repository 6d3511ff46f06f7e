"""The boot gate, and the evidence that a boot can give."""
