-- A row is one page, with what the model sees of it. A page table of version 1 has too little for a guess.
-- version: 1
-- split: domain

SELECT url, host, domain, language, traits
FROM recipe.page_tables
WHERE traits IS NOT NULL
