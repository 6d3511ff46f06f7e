"""Settings, snapshots, shadows, the sandbox, and the programs that run in them."""
