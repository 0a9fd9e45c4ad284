"""Where archives come from: paths, URLs, S3 and the demo."""
