"""Checks PR and review bodies from text, files or standard input."""

import os
from typing import TYPE_CHECKING

from anchorgate.config.model import Config
from anchorgate.config.severity import apply_severities
from anchorgate.core.errors import CannotCheck, InvalidPolicyError
from anchorgate.core.findings import STDIN, Finding
from anchorgate.core.report import Report
from anchorgate.files.code_host import is_on_gitlab
from anchorgate.files.paths import to_absolute_path
from anchorgate.files.reading import MAX_BODY_BYTES, normalize_newlines, read_body, require_size
from anchorgate.gates.body.body import Body
from anchorgate.gates.body.check import BodyCheck
from anchorgate.gates.body.config import parse_policy
from anchorgate.gates.body.diff_checks import check_diff_claims, find_diff_claims
from anchorgate.gates.body.markdown.parser import parse_markdown
from anchorgate.gates.body.metadata import BodyMetadata, PlatformName
from anchorgate.gates.body.policy import Anchor, BodyPolicy
from anchorgate.gates.body.policy_selection import get_skip_reason, has_any_anchor, is_generated_body, select_variant
from anchorgate.gates.body.policy_validation import find_anchor_errors, find_policy_errors
from anchorgate.gates.body.template import Template
from anchorgate.gates.body.template_loader import get_key_path, load_template_text

if TYPE_CHECKING:
    from anchorgate.gates.body.diff_loader import Diff

DIFF_RULES_SKIPPED = "unsupported-claim and unrelated-body did not run"
NO_DIFF_REASON = "because no diff is known; `anchorgate preflight` and `anchorgate ci` have one"


class BodyChecker:
    """Checks bodies of one kind against `policy`. `templates` is indexed by `variant_number`."""

    def __init__(self, policy: BodyPolicy, templates: list[Template], config: Config, *, redact_hidden: bool) -> None:
        self.policy = policy
        self._templates = templates
        self._config = config
        self._redact_hidden = redact_hidden
        self._count_key = f"{policy.kind}_bodies"
        self.file_texts: list[str] = []  # What `check_files` has read. Standard input cannot be read again.

    def create_report(self) -> Report:
        """Return a report in which no body of this kind has been checked."""
        return Report(self._count_key)

    def check_body(self, text: str, path: str, metadata: BodyMetadata, diff: "Diff | None" = None) -> Report:
        """Check `text`. `path` is a file or a name such as `<PR body>`. `bodies` is empty if the body is skipped."""
        report = self.create_report()
        if skip_reason := get_skip_reason(self.policy, metadata):
            report.skipped[skip_reason] += 1
            return report
        content = normalize_newlines(text.encode(errors="replace"))
        require_size(len(content), MAX_BODY_BYTES, path)
        labels = [label for template in self._templates for label in template.labels]
        lines = parse_markdown(content.decode(), labels, path)
        if self.policy.kind == "pr" and self.policy.skip_generated and is_generated_body(lines, metadata):
            report.skipped["generated_body"] += 1
            return report
        variant = select_variant(self.policy, lines, metadata)
        if metadata.state == "COMMENT" and not has_any_anchor(lines, variant.visible):
            report.skipped["plain_comment"] += 1
            return report

        body = Body(content.decode(), lines, path, metadata, metadata.platform or _infer_platform(self._config.root))
        template = self._templates[variant.variant_number]
        optional_anchors = self._find_optional_anchors(variant, diff, report)
        check = BodyCheck(body, variant, template, optional_anchors, reveal=not self._redact_hidden)
        violations = check.find_violations() + self._check_diff(body, template, diff, report)
        result, findings = check.decide(apply_severities(violations, self._config))
        if self.policy.severity == "warning":
            result = result._replace(rejection=None)
            findings = [finding._replace(severity="warning") for finding in findings]
        report.checked[self._count_key] += 1
        report.bodies.append(result)
        report.findings += findings
        return report

    def check_files(
        self, names: list[str], metadata: BodyMetadata, diff: "Diff | None" = None, *, skip_templates: bool = False
    ) -> Report:
        """Check each named file once. The name `-` is standard input."""
        report = self.create_report()
        policies = (self.policy, *self.policy.variants)
        template_paths = {to_absolute_path(each.template, self._config.root) for each in policies if each.template}
        for path in dict.fromkeys(map(_resolve_body_path, names)):
            if skip_templates and path in template_paths:
                report.skipped["template"] += 1
                continue
            with report.catch_errors():
                self.file_texts.append(read_body(path, from_stdin=path == STDIN))
                report.merge(self.check_body(self.file_texts[-1], path, metadata, diff))
        report.notes = list(dict.fromkeys(report.notes))
        return report

    def _find_optional_anchors(self, variant: BodyPolicy, diff: "Diff | None", report: Report) -> set[Anchor]:
        """Return the anchors that are `optional`, or whose `when-paths` are not known to be in `diff`."""
        optional_anchors = {anchor for anchor in variant.anchors if anchor.optional or anchor.when_paths}
        conditional_anchors = [anchor for anchor in optional_anchors if not anchor.optional]
        if not conditional_anchors:
            return optional_anchors
        if diff is None:
            report.notes.append(f"anchors with when-paths were treated as optional, {NO_DIFF_REASON}")
            return optional_anchors
        try:
            return optional_anchors - {anchor for anchor in conditional_anchors if diff.has_path(anchor.when_paths)}
        except CannotCheck as error:
            if self.policy.severity == "error":
                raise
            report.notes.append(f"anchors with when-paths were treated as optional: {error}")
            return optional_anchors

    def _check_diff(self, body: Body, template: Template, diff: "Diff | None", report: Report) -> list[Finding]:
        """Return the findings of the diff rules. If the diff cannot be read, add a note to `report` instead."""
        claims = self.policy.kind == "pr" and find_diff_claims(body, template)
        if not claims:
            return []
        if diff is None:
            report.notes.append(f"{DIFF_RULES_SKIPPED}, {NO_DIFF_REASON}")
            return []
        try:
            return list(check_diff_claims(claims, body, diff))
        except CannotCheck as error:
            report.notes.append(f"{DIFF_RULES_SKIPPED}: {error}")
            return []


def load_body_checker(config: Config, kind: str, *, redact_hidden: bool = True) -> BodyChecker:
    """Return the checker for `kind`. Raise a `ConfigError` if an author could not satisfy its policy."""
    policy = parse_policy(config, kind)
    if not policy.enabled:
        return BodyChecker(policy, [], config, redact_hidden=redact_hidden)
    policy = policy._replace(variants=tuple(_remove_unsupported_anchors(each, config) for each in policy.variants))
    templates = []
    variants_by_message: dict[str, BodyPolicy] = {}
    for variant in (policy, *policy.variants):
        template = Template(variant, load_template_text(variant, config))
        templates.append(template)
        for message in find_policy_errors(policy, variant, template):
            variants_by_message.setdefault(message, variant)
    if variants_by_message:
        first_variant, *_ = variants_by_message.values()
        message = f"in [{kind}], {'; '.join(variants_by_message)}"
        raise InvalidPolicyError(config.create_error(message, *get_key_path(first_variant)), kind)
    return BodyChecker(policy, templates, config, redact_hidden=redact_hidden)


def _remove_unsupported_anchors(variant: BodyPolicy, config: Config) -> BodyPolicy:
    """Return `variant` without the inherited anchors that its template lacks, which no author could know about."""
    if not variant.inherited_anchors:
        return variant
    errors = find_anchor_errors(variant, Template(variant, load_template_text(variant, config)))
    return variant.remove_anchors([anchor for anchor, _ in errors if anchor in variant.inherited_anchors])


def _infer_platform(root: str) -> PlatformName:
    """Return the platform whose CI the project in `root` uses, so that a local run agrees with that CI."""
    if is_on_gitlab(root):
        return "GitLab"
    return "GitHub"


def _resolve_body_path(name: str) -> str:
    if name == STDIN:
        return name
    return os.path.abspath(name)
