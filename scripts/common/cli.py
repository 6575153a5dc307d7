"""Defines the options that the scripts' command lines share."""

import argparse


def parser_for(docstring: str | None) -> argparse.ArgumentParser:
    """Makes a parser whose help is the script's docstring, as it is laid out."""
    return argparse.ArgumentParser(
        description=docstring, formatter_class=argparse.RawDescriptionHelpFormatter
    )


def add_match_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--game", default="reversi")
    parser.add_argument("--seed", default="01")
    parser.add_argument("--setting", action="append", default=[], help="a flag of `match`, such as size=9")


def match_flags(options: argparse.Namespace) -> list[str]:
    """Returns the options of `add_match_options`, as `outflank match` takes them."""
    return ["--game", options.game, "--seed", options.seed, *(f"--{setting}" for setting in options.setting)]
