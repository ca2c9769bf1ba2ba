"""The parsers. Each turns one family of files into `RawTracks`."""
