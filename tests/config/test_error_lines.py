import pytest

BINDING = "[[lockstep]]\nspec = 'a.yaml'\npointer = '/a'\nsource = 'a.py'\nsymbol = 'A'\n"
# Each config marks the line of its error with "#!".
ERRORS = [
    ("template pr", "base = 'main'\n\n[reveiw] #!\n"),
    ("template pr", "[pr]\n# resolves = 'x'\nskill = '''\nresolves = 1\n'''\nresolves = 'maybe' #!\n"),
    ("template pr", "[pr]\nvisible = [\n  # First.\n  { heading = 'A' },\n  { heading = 'B', lead = 1 }, #!\n]\n"),
    ("template pr", "[pr]\nhidden = [\n  { heading = 'A' },\n  { headng = 'B' }, #!\n]\n"),
    ("template pr", f"{BINDING}[refs]\n{BINDING}case = 'title' #!\n{BINDING}"),
    ("template pr", f"{BINDING}[[lockstep]] #!\nspec = 'a'\n"),
    ("template pr", f"{BINDING}[[lockstep.union]]\nsymbol = 'B'\n{BINDING}[[lockstep.union]]\nsymbol = 1 #!\n"),
    ("template pr", "refs.keys = []\nrefs . \"flag\\u002dtodos\" = 'yes' #!\n"),
    ("template pr", "[openapi.required]\n'a.b' = [] #!\n"),
    ("template pr", "[[overrides]]\npaths = ['a']\n[overrides.rules]\nticket-ref = 'off'\nticket-refs = 'off' #!\n"),
    ("template pr", "[pr]\n[[pr.variants]]\nwhen = 'A'\ntemplate = 'gone.md' #!\n"),
    ("template pr", "[refs]\n[pr] #!\nvisible = [{ heading = 'A' }, { heading = 'a' }]\n"),
    ("template pr", "[pr]\nskill = main #!\n"),
    ("template pr", "[pr]\nvisible = [ #!\n\n"),
    ("refs", "[refs]\nallow = [\n  'a',\n  '(b', #!\n]\n"),
    ("openapi", "[openapi]\nfiles = [\n  '!old',\n  'gone.yaml', #!\n]\n"),
]


@pytest.mark.parametrize(("command", "config"), ERRORS)
def test_config_error_gives_its_line(project, command, config):
    line = config[: config.index("#!")].count("\n") + 1
    result = project.write({"anchorgate.toml": config}).run(*command.split())
    assert result.exit_code == 2
    assert result.stderr.startswith(f"anchorgate: anchorgate.toml:{line}: ")


def test_each_error_in_a_pyproject_with_bom_and_crlf_gives_its_line(project):
    config = "\ufeff[refs]\nkeys = 1\n[tool.anchorgate.refs]\nkeys = 1\n[tool.anchorgate]\nbase = 1\n"
    project.write({"pyproject.toml": config.replace("\n", "\r\n").encode()})
    [problem] = project.run_json("refs").json["problems"]
    assert (problem["line"], problem["message"][:9]) == (4, "refs.keys")
    assert "; line 6: base: " in problem["message"]
    assert "::error file=pyproject.toml,line=4," in project.run("refs", "--format", "github").stdout


def test_redacted_error_has_no_line(project):
    project.write({"anchorgate.toml": "[pr]\nhidden = [\n  { heading = 'A', lead = 1 },\n]\n"})
    assert project.run("pr-body", "--redact-errors").stderr.startswith("anchorgate: anchorgate.toml: the [pr] policy")


def test_missing_spec_is_reported_at_its_first_binding(project):
    project.write({"anchorgate.toml": f"base = 'main'\n{BINDING}{BINDING}"})
    assert project.run_json("lockstep").findings == [("stale-binding", "anchorgate.toml", 3)]
