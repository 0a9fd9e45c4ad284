"""The workers, the broker between them, and the sweep that keeps both true to the job rows."""
