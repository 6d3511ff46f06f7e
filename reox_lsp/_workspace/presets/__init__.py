"""Settings for well-known projects, and what else reox knows of them."""
