"""An offline voice host for young children's board games."""
