-- A row is one file of the dataset, whether or not its pages count.
-- version: 2

SELECT position, shard, source, state, pages, reason
FROM recipe.shards
