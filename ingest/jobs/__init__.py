"""Work that outlives its worker. The row is the truth; a message only says "look at this row"."""
