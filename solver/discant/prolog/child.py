"""The worker process: SWI-Prolog, through pyswip, serving requests on standard input and output.

It runs as a script in the knowledge base's folder, so that no path is ever quoted for Prolog.
"""

from pyswip import Prolog

if __name__ == "__main__":
    list(Prolog.query("set_prolog_flag(optimise, true), use_module(server), serve"))
