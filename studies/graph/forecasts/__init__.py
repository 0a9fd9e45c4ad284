"""What follows from a study's measurements: fits, forecasts and verdicts."""
