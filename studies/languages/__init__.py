"""Which languages link to which."""
