"""`chemid serve`: routes, worker processes and the upload page."""
