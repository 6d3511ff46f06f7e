"""What runs in the server's two other processes, so that no answer to the editor waits for it."""
