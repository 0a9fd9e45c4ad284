"""Tables that people save: language pairs, directories, lists of domains and advisories."""
