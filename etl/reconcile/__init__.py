"""Reconciles a file that has been read with what is stored, and decides what it changes there."""
