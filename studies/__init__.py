"""Page tables in; index builds, tables and charts out."""
