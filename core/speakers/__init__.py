"""Prompts, the enrolment pipeline and the store on disk."""
