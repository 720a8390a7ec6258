"""What a graph can be installed from. Each reader gives a stream of links."""
