"""`fightlog serve`: the referee's screen, the players' phones and the bots' API."""
