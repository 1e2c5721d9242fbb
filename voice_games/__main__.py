from voice_games.cli.main import main

raise SystemExit(main())
