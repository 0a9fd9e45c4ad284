"""Templates, styles and small ES modules. There is no build step."""
