"""Archive bytes in, pages out. Plain functions: nothing here knows Django."""
