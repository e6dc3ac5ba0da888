"""What the lessons on Earth Mover's Distance are made of."""
