"""What an open day needs of the engine: cards, a visitor, and the games played on them."""
