"""Jackson's naming strategies, from `@JsonNaming`, a mapper or Spring Boot's configuration."""

import os
import re
from collections.abc import Iterator
from functools import lru_cache

from anchorgate.core.findings import Location
from anchorgate.gates.lockstep.evaluator.values import Unknown
from anchorgate.gates.lockstep.fields.model import NamingPolicy
from anchorgate.gates.lockstep.fields.type_readers.global_settings import (
    Setting,
    create_setting_search,
    iter_settings,
    select_policy,
)
from anchorgate.gates.lockstep.fields.type_readers.jvm_model import Hierarchy
from anchorgate.gates.lockstep.languages.common.jackson_strategies import parse_strategy
from anchorgate.gates.lockstep.languages.common.jvm_serializers import JVM_SUFFIXES, iter_spring_configs
from anchorgate.gates.lockstep.source_cache import SourceCache

STRATEGY_SEARCH = create_setting_search(JVM_SUFFIXES, "setPropertyNamingStrategy", "propertyNamingStrategy")
MAPPER_PATTERN = re.compile(rb"ObjectMapper\(\)|JsonMapper\.builder\(")
SPRING_SETTING_PATTERN = re.compile(rb"""(?m)^[^#\n]*property-naming-strategy[ \t]*[:=][ \t]*["']?([\w.$]+)""")


def find_policy(hierarchy: Hierarchy) -> NamingPolicy | None:
    if naming := hierarchy.find_annotation("JsonNaming"):
        owner, annotation = naming
        text = "".join(map(owner.get_text, annotation.arguments.values()))
        return NamingPolicy(parse_strategy(text) or Unknown(annotation.node, "is a custom naming strategy"))
    evaluator, node, *_ = hierarchy.classes[0]
    settings = [*iter_settings(evaluator, STRATEGY_SEARCH), *_list_spring_settings(evaluator.repository.files)]
    module_prefix = evaluator.source.path.rpartition(f"{os.sep}src{os.sep}")[0] + os.sep
    # Another build module's strategy is not certain to apply if the repository also has a mapper without one.
    if settings and not any(setting.location.path.startswith(module_prefix) for setting in settings):
        configured_paths = {setting.location.path for setting in settings}
        mapper_paths = _list_mapper_paths(evaluator.repository.files)
        settings += (Setting("", Location(path)) for path in mapper_paths if path not in configured_paths)
    return select_policy(evaluator, node, settings, parse_strategy)


@lru_cache(maxsize=1)
def _list_mapper_paths(files: SourceCache) -> list[str]:
    paths = files.find_by_word("jackson", JVM_SUFFIXES)
    return [path for path in paths if MAPPER_PATTERN.search(files.read_bytes(path))]


@lru_cache(maxsize=1)
def _list_spring_settings(files: SourceCache) -> list[Setting]:
    configs = iter_spring_configs(files)
    return [setting for path, content in configs for setting in _iter_spring_settings(path, content)]


def _iter_spring_settings(path: str, content: bytes) -> Iterator[Setting]:
    if match := SPRING_SETTING_PATTERN.search(content):
        yield Setting(match[1].decode(), Location(path, content.count(b"\n", 0, match.start()) + 1))
