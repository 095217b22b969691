"""What builds and checks the book. Readers need none of it."""
