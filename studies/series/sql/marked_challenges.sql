-- A row is one layout whose pages the reader took for a bot challenge.
-- version: 1
-- split: domain

SELECT layout FROM scripts.layout_markers WHERE name = 'challenge'
