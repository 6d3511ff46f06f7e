"""Old against new, on inputs that a model wrote."""
