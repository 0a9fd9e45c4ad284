"""Shares in several datasets: any number over time as a trend, or two side by side as a comparison."""
