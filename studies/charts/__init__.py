"""How a chart is declared: a table, a Vega spec, and the data that joins them."""
