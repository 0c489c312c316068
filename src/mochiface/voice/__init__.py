"""Conversation: hearing a question, answering it, and saying the words."""
