-- A row is one file of the dataset, whether or not its pages count.
-- version: 1

SELECT position, shard, source, state, pages, reason
FROM recipe.shards
