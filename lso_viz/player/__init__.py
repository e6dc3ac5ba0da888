"""The browser player, and a walkthrough in the form it reads."""
