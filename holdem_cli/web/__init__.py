"""The browser table: a local server and its page. It needs the `web` extra."""
