"""The lipreading engine. It never imports Qt."""
