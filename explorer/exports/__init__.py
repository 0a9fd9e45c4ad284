"""Tables and charts as files."""
