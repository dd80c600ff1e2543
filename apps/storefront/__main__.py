import argparse

from apps.storefront.serve import serve

parser = argparse.ArgumentParser(prog="python -m apps.storefront")
parser.add_argument("--host", default="127.0.0.1")
parser.add_argument("--port", type=int, required=True)
serve(**vars(parser.parse_args()))
