"""From an archive's records to pages."""
