"""Records, the policy and errors."""
