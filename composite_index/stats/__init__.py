"""Principal component analysis, from arrays to arrays. Nothing here prints or opens a file."""
