"""A published table of source language, target language and count."""
