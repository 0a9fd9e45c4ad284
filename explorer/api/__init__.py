"""What `crawl_atlas` names. `handles`, `running` and `set_up` can be imported before Django is set up."""
