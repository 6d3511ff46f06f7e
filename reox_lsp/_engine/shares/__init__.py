"""One run on several workers. They only propose: what they send back is verified again, merged."""
