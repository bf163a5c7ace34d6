"""`anchorgate template`."""

from argparse import ArgumentParser, Namespace

from anchorgate.commands.options import add_config_option, enable_error_details
from anchorgate.config.loader import load_config
from anchorgate.core.errors import CannotCheck
from anchorgate.core.messages import format_count
from anchorgate.core.report import Report
from anchorgate.gates.body.config import BODY_KINDS
from anchorgate.gates.body.runner import load_body_checker
from anchorgate.gates.body.template_loader import load_template_text


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("kind", choices=BODY_KINDS)
    parser.add_argument("--variant", type=int, default=0, metavar="N", help="print the template of the Nth variant")
    add_config_option(parser)
    enable_error_details(parser)


def run(args: Namespace, report: Report) -> str:
    config = load_config(args.config)
    policy = load_body_checker(config, args.kind).policy
    if not 0 <= args.variant <= len(policy.variants):
        raise CannotCheck(
            f"--variant is {args.variant}, but [{args.kind}] has {format_count(len(policy.variants), 'variant')}"
        )
    return load_template_text((policy, *policy.variants)[args.variant], config)
