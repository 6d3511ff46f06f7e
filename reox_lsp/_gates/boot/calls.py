def disturbed_call(trial, change):
    return None
