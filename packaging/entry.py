"""Where the bundle starts."""

from lipwise.app.cli import main

main()
