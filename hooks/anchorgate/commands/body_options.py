"""The options that give a local command the metadata that CI has about a body."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace

from anchorgate.gates.body.metadata import BodyMetadata, ReviewState, parse_review_state


def add_metadata_options(parser: ArgumentParser) -> None:
    parser.add_argument("--author", metavar="LOGIN", help="the login of the body's author")
    parser.add_argument("--label", action="append", default=[], metavar="NAME", help="a label on the PR; repeatable")
    parser.add_argument("--draft", action="store_true", help="the PR is a draft")
    parser.add_argument("--state", type=_parse_state, help="a review's state: APPROVED, REQUEST_CHANGES or COMMENT")


def get_body_metadata(args: Namespace, kind: str) -> BodyMetadata:
    state = args.state if kind == "review" else None
    return BodyMetadata(args.author, tuple(args.label), args.draft, state)


def _parse_state(name: str) -> ReviewState:
    if state := parse_review_state(name):
        return state
    raise ArgumentTypeError(f"{name!r} is not APPROVED, REQUEST_CHANGES or COMMENT")
