"""Training and measuring the model. No build imports this."""
