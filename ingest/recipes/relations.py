"""What a product may read of a recipe. Each kind of dataset gives some of these."""

PAGE_TABLES = "recipe.page_tables"  # with `shard`, and `page`, which numbers pages by shard and place in the archive
SHARDS = "recipe.shards"
DIRECTORY = "recipe.directory"
WHOLE_CRAWL = "recipe.whole_crawl"  # the directory again, if it has every host of a crawl
SITES = "recipe.sites"  # if they were chosen or listed, with their `cells` under the list's headings
PARENT_HOSTS = "recipe.parent_hosts"  # for a slice, the languages and types that its parent gives
RANKS = "recipe.ranks"  # of Common Crawl's top million domains. No kind gives it, and any dataset of pages may have it.
IMPORTED_PAIRS = "recipe.imported_pairs"
STATISTICS = "recipe.statistics"  # the pages of each language in each crawl, as Common Crawl counted them
# A `WorkerProduct` gets these two as `sorted_runs` reads them: in blocks, by their least host and their least key.
GRAPH_VERTICES = "recipe.graph_vertices"
GRAPH_EDGES = "recipe.graph_edges"
# A domain graph's tables are stored as they will be read, and every version shares them.
WHOLE_TABLES = frozenset(f"recipe.whole_{table}" for table in ("domains", "names", "links_out", "links_in"))

OF_PAGES = frozenset({PAGE_TABLES, SHARDS, DIRECTORY, SITES, PARENT_HOSTS})
OF_AN_IMPORT = frozenset({IMPORTED_PAIRS})
OF_STATISTICS = frozenset({STATISTICS})
OF_A_CENSUS = frozenset({WHOLE_CRAWL})
OF_A_WEB_GRAPH = OF_A_CENSUS | {GRAPH_VERTICES, GRAPH_EDGES, SHARDS, DIRECTORY}
OF_A_DOMAIN_GRAPH = WHOLE_TABLES | {SHARDS}
RELATIONS = OF_PAGES | {RANKS} | OF_A_DOMAIN_GRAPH | OF_AN_IMPORT | OF_STATISTICS | OF_A_WEB_GRAPH
