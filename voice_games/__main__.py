from voice_games.cli import main

raise SystemExit(main())
