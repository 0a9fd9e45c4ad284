"""What a page's HTML names: its links, scripts and traits."""
