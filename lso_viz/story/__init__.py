"""What a lesson is made of: its declaration, its storyboard and the finished walkthrough."""
