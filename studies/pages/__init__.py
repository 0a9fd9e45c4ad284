"""What a study's pages are declared with and made of. It imports no study."""
