"""What the lessons on hashing are made of."""
