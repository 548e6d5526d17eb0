"""One operator a file: its checks, its loop and its vectorized twin."""
