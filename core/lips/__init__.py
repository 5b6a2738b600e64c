"""From takes to parameters and back: the lip model, features, portraits and alterations."""
