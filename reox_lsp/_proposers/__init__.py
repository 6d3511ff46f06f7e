"""Sources of rewrites. None of them is trusted."""
