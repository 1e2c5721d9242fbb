"""Play through a browser: a phone or tablet on the home network is the speaker and the microphone."""
