"""The SWI-Prolog worker process and the requests that it answers."""
