"""Traffic through the proxy: masking a request, recording it, showing it, and letting it expire."""
