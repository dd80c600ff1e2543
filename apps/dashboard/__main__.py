import argparse

from apps.dashboard.serve import listen_on, serve

parser = argparse.ArgumentParser(prog="python -m apps.dashboard")
parser.add_argument("--host", default="127.0.0.1")
parser.add_argument("--port", type=int, required=True)
serve(listen_on(**vars(parser.parse_args())))
