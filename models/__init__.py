"""The demo speaker."""
