"""Tables that people save: language pairs and directories."""
