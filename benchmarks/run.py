"""Measure each job and its peers as whole processes, and print the results as Markdown tables."""

import argparse
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from inputs import prepare_inputs
from measure import Job, Timing, UnexpectedResultError, measure_job
from peer_jobs import iter_peer_jobs
from release_jobs import CONFIG_BY_CHECKOUT, iter_release_jobs
from scaling_jobs import iter_scaling_jobs
from standalone_jobs import iter_baseline_jobs, iter_standalone_jobs
from tools import install_tools


def main() -> int:
    args = _parse_arguments()
    work_directory = args.work_directory.resolve()
    environment = install_tools(work_directory)
    prepare_inputs(work_directory, environment)
    release_jobs = iter_release_jobs(work_directory, args.checkouts, args.release)
    baseline_headings = ["Baseline", "Times as long", "Target"]
    exit_code = 0
    for jobs, headings, format_comparison in (
        (iter_peer_jobs(work_directory), ["Fastest peer", "Times as fast", "Target", "Others"], _format_peer_cells),
        (release_jobs, ["Release", "Times as fast", "Target"], _format_release_cells),
        (iter_baseline_jobs(work_directory), baseline_headings, _format_baseline_cells),
        (iter_scaling_jobs(work_directory), baseline_headings, _format_baseline_cells),
        (iter_standalone_jobs(work_directory), [], None),
    ):
        print()
        _print_row(["Job", "anchorgate", *headings])
        _print_row(["---"] * (2 + len(headings)))
        for job in jobs:
            if args.filters and not any(word in job.name for word in args.filters):
                continue
            if job.skip_reason:
                _print_row([job.name, f"skipped: {job.skip_reason}"])
                continue
            try:
                timings = measure_job(job, environment, args.runs)
            except UnexpectedResultError as error:
                _print_row([job.name, "failed"])
                print(f"{job.name}: {error}", file=sys.stderr)
                exit_code = 1
                continue
            cells = [job.name, _format_timing(timings[job.command.tool])]
            if format_comparison:
                cells += format_comparison(job, timings)
            _print_row(cells)
    return exit_code


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("filters", nargs="*", metavar="WORD", help="run only the jobs whose name contains a WORD")
    parser.add_argument(
        "--folder",
        dest="work_directory",
        type=Path,
        default=Path(tempfile.gettempdir(), "anchorgate-benchmark"),
        help="directory for the installed tools and the inputs (default: %(default)s)",
    )
    parser.add_argument("--runs", type=int, default=21, help="maximum runs per command (default: %(default)s)")
    parser.add_argument(
        "--checkouts",
        type=_parse_path,
        metavar="DIRECTORY",
        help=f"directory with clean git checkouts named {', '.join(CONFIG_BY_CHECKOUT)}; `init` runs in them",
    )
    parser.add_argument("--release", type=_parse_path, metavar="FILE", help="a released anchorgate executable")
    return parser.parse_args()


def _parse_path(text: str) -> Path:
    return Path(text).absolute()


def _format_peer_cells(job: Job, timings: dict[str, Timing]) -> list[str]:
    fastest, *others = sorted((timings[peer.tool] for peer in job.peers), key=lambda timing: timing.seconds)
    others += (timings[baseline.tool] for baseline in job.baselines)
    ratio = _format_ratio(fastest, timings[job.command.tool])
    others_cell = "; ".join(f"{timing.tool} {_format_duration(timing)}" for timing in others)
    return [f"{fastest.tool} {_format_timing(fastest)}", ratio, job.target, others_cell]


def _format_release_cells(job: Job, timings: dict[str, Timing]) -> list[str]:
    release = timings[job.peers[0].tool]
    return [_format_timing(release), _format_ratio(release, timings[job.command.tool]), job.target]


def _format_baseline_cells(job: Job, timings: dict[str, Timing]) -> list[str]:
    baseline = timings[job.baselines[0].tool]
    ratio = _format_ratio(timings[job.command.tool], baseline)
    return [f"{baseline.tool} {_format_timing(baseline)}", ratio, job.target]


def _format_ratio(dividend: Timing, divisor: Timing) -> str:
    ratio = f"{dividend.seconds / divisor.seconds:.2f}"
    if dividend.is_timeout:
        return f"over {ratio}"
    if divisor.is_timeout:
        return f"under {ratio}"
    return ratio


def _format_timing(timing: Timing) -> str:
    if not timing.megabytes:
        return _format_duration(timing)
    return f"{_format_duration(timing)}, {timing.megabytes:.0f} MB"


def _format_duration(timing: Timing) -> str:
    if timing.is_timeout:
        return f"over {timing.seconds} s"
    if timing.seconds < 1:
        return f"{timing.seconds * 1000:.0f} ms"
    return f"{timing.seconds:.2f} s"


def _print_row(cells: Iterable[str]) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    sys.exit(main())
