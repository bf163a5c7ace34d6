"""Compares the `gh` arguments that the interpreter computes with those that Bash passes to a recording stub."""

import shlex
import shutil
import subprocess
import tempfile
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from anchorgate.agent_hook.shell.interpreter.interpreter import Interpreter
from anchorgate.agent_hook.shell.interpreter.state import ShellState

BASH = shutil.which("bash")
pytestmark = pytest.mark.skipif(not BASH, reason="needs bash")

GH_STUB_SCRIPT = """#!/bin/sh
{
  previous=
  for argument; do
    if [ "$previous" = -F ]; then cat -- "$argument"; else printf %s "$argument"; fi
    printf '\\0'
    previous=$argument
  done
  printf 'end of call\\0'
} >> "$RECORD"
"""


def run_interpreter_and_bash(command):
    """Return the interpreted and the recorded `gh` arguments, with each path after `-F` replaced by its content."""
    with tempfile.TemporaryDirectory() as temporary_directory:
        directory = Path(temporary_directory).resolve()
        for subdirectory in ("bin", "sub"):
            (directory / subdirectory).mkdir()
        for path, text in {"bin/gh": GH_STUB_SCRIPT, "old.md": "old\n", "sub/old.md": "inner\n", "record": ""}.items():
            (directory / path).write_text(text)
        (directory / "bin/gh").chmod(0o755)
        interpreted = []

        def record_gh_call(arguments, state):
            for previous_argument, argument in pairwise(["", *arguments]):
                if previous_argument == "-F":
                    interpreted.append(state.read_file(argument))
                else:
                    interpreted.append(argument)
            interpreted.append("end of call")

        interpreter = Interpreter(record_gh_call)
        interpreter.run_text(command, ShellState(str(directory)))
        assert not interpreter.misparsed_texts
        environment = {"PATH": f"{directory}/bin:/usr/bin:/bin", "RECORD": f"{directory}/record", "LC_ALL": "C.UTF-8"}
        subprocess.run(
            [BASH, "-c", command], cwd=directory, env=environment, input=b"", capture_output=True, check=False
        )
        return interpreted, (directory / "record").read_bytes().decode().split("\0")[:-1]


COMMANDS = [
    r"""gh a\ b \  "c"\ d 'e'"f"g "" '' " " $"h" $ "$" "$ x" a$ a#b "x"#y == =~ {owner}/{repo} a[]=1 # gone""",
    r"""gh "\$ \` \" \\ \n \a" $'a\nb\t\'\x41\101\u00e9\\ \q' \$x é""",
    'gh a \\\n  b\\\nc "d\\\ne" "f\n\n  # g\n"',
    "true\n\\gh a\n'g'h b",
    "cat > f <<'EOF'; gh -F f\n$a `b`\nEOF",
    "gh -F - <<'EOF' 2>&1 | tail -1\n  indented\nEOF",
    "gh -F - <<'EOF'\n\na\nEOF is near\n EOF\nEOFx\nEOF\ngh next",
    "gh <<EOF -F - \\\n  more\na\nEOF",
    "gh -F - <<EOF # it's a comment\na\nEOF",
    "gh -F - <<-'END OF IT'\n\ta\n\t\tb\n\tEND OF IT",
    'gh -F - <<E"O"F\n$a\nEOF',
    "gh -F - <<\\EOF\n$a\nEOF",
    "gh -F - <<EOF\nnever ended\n",
    "gh -F - <<EOF\nEOF",
    'n=1; gh -F - <<EOF\n $n ${n}x \\$n \\`a\\` "q" \\" \'$n\' \\\\ \\n a\\\nb\n$(cat "old.md") `echo c` 5$ $\nEOF',
    "cat <<A >a; cat <<B >b\n1\nA\n2\nB\ngh -F a -F b",
    "cat <<A >a && cat <<B >b && gh -F a -F b\n<<B\nA\n2\nB",
    "cat <<EOF | gh -F - && gh b\na\nEOF",
    "cat <<EOF |\na\nEOF\ngh -F -",
    "gh \"$(cat <<'EOF'\nit's (not \"balanced\n# `a`\n\nEOF\n)\" after",
    "gh \"$(cat <<'EOF'\na\nEOF)\" after",
    "gh \"$(cat <<'A'\none\nA\n)\" \"$(\ncat <<'B'\ntwo\nB\n)\"",
    "echo $((1 << 2)) '<<A' \"<<B\" # <<C\ngh a",
    "gh -F - <<< 'a b'; gh -F - >/dev/null <<<\"c\" d; gh -F - < old.md; <old.md gh -F -; gh -F - 0<old.md",
    "gh -F /dev/stdin <<< a; gh -F <(echo b; echo c)",
    'gh "$(<old.md)" "$(< old.md)" "`cat old.md`" $(echo a  b) "$(cat old.md sub/old.md)" "$(cat < old.md)"',
    "cd sub && gh -F old.md; cd ..; gh -F old.md; cd - >/dev/null; gh -F ./old.md -F ../old.md",
    '(cd sub; gh -F old.md); gh -F old.md; cd sub | cat; gh -F "$PWD/old.md" -F "$(pwd)/sub/old.md"',
    "pushd sub >/dev/null; gh -F old.md; popd >/dev/null; gh -F old.md",
    "cd sub || exit 1\ngh -F old.md",
    "echo a > f; echo b >> f; echo c >> old.md; echo d >&2; echo e 2>g; gh -F f -F old.md -F g",
    "true && echo a 2>&1 | cat > f && gh -F f",
    "echo a | cat | cat\necho b > f\ngh -F f",
    "echo a | cat |& cat\nb=1\nif true; then echo c | cat | gh $b -F - 2>&1; fi\ncase a in a|b) gh d;; esac",
    "echo > f a b; gh -F f; : > f; gh -F f; echo c >| f; gh -F f; > f; gh -F f",
    "{ echo a; cat old.md; } > f; (echo b) >> f; gh -F f",
    "echo a | tee f g >/dev/null; tee -a f <<< b; gh -F f -F g",
    "cp old.md f; mv f sub; rm old.md; echo a >> old.md; gh -F sub/f -F old.md",
    'f=$(mktemp -p .); echo a > "$f"; gh -F "$f"; rm "$f"',
    r"echo -n a > f; echo -e 'b\nc\0101' >> f; echo 'd\n' -n >> f; echo -- e >> f; gh -F f",
    r"""printf '%s\n' a '' b | gh -F -; printf 'a\n%%%b%d%s' '\t' 5 | gh -F -; printf -- '- a' | gh -F -""",
    r"""printf -v b '%s-' x y; gh "$b" """,
    'a="x  y"; b=$a; a+=z; e=; gh $a "$a" "${b}c" $e "$e" ""$e p${a}q "${e:-d}" "${a:-d}" "${a:?}"',
    'a=1; a=2 gh "$a"; gh "$a"; (a=3); gh "$a"; a=4 | cat; gh $a',
    'a=1 b=2; export c="$a $b"; declare d=$c; readonly e=5; gh "$c" "$d" $e',
    'a=(x "y z"\n # c\n); a+=(w); e=(); gh "${a[@]}" ${a[@]} "$a" "${e[@]}" "p${a[@]}q"',
    "read -r -d '' b <<'EOF' || true\n  a\\n\n\nb\nEOF\ngh \"$b\"",
    "IFS= read -r -d '' b <<'EOF'\n  a\nEOF\ngh \"$b\" $b",
    "bash -c 'cd sub; gh -F old.md \"$1\"' _ one; gh -F old.md",
    "export a=1; b=2 sh -ec 'gh $a $b'; env c=3 bash -o pipefail -c 'gh $c'",
    "bash <<'EOF'\ngh -F - <<X\na\nX\nEOF",
    "echo 'gh a' | bash; eval 'gh \"b c\"'; eval gh d",
    "cat > s.sh <<'EOF'\n#!/bin/sh\ngh \"$@\"\nEOF\nchmod +x s.sh; ./s.sh a; bash s.sh b",
    "echo 'v=1' > s; . ./s; gh $v",
    "command gh a; time gh b; env -u X A=1 gh pr; timeout 5 gh pr; nice -n 5 gh api; ! gh c; bin/gh d; exec gh e",
    'post() { local b=$1; shift; gh "$b" "$@"; }; post a b "c d"; never() { gh x; }',
    'set -e -- a "b c"; gh "$@"; u=1; unset u; gh "x$u"; env -C sub gh pr -F old.md; ! (gh d); time { gh pr; }',
    "read -d '' b <<< ' a '; read -d '' -r c <<< 'd\\e'; read -rd '' f <<< g; gh \"$b\" \"$c\" \"$f\"",
    "if gh a && false; then :; elif gh b; then :; fi",
    'for n in 1 "2 3"; do gh "$n"; done; g=gh; $g pr',
    'if gh a; then gh b; fi; case x in x) gh c;; esac; [ -n "$(gh d)" ]; u=$(gh e); until true; do :; done',
]


@pytest.mark.parametrize("command", COMMANDS)
def test_interpreter_matches_bash(command):
    interpreted, recorded = run_interpreter_and_bash(command)
    assert recorded
    assert interpreted == recorded


TEXT_FRAGMENTS = [
    *"\n\n\n  \t'\"`$\\()#;&|<>{}*!%é~=-",
    "EOF",
    "\nEOFx",
    "<<EOF",
    "$(x)",
    "${y}",
    "$z",
    "\\n",
    "## A",
    "gh pr",
]
TEXT_STRATEGY = st.lists(st.sampled_from(TEXT_FRAGMENTS), max_size=12).map("".join)


def escape_characters(text, special_characters):
    return text.translate({ord(character): f"\\{character}" for character in special_characters})


def build_heredoc(text, rest_of_line="", *, is_literal=True):
    # A line of `text` can be a prefix of the delimiter, but never equals it.
    if is_literal:
        return f"<<'EOFx_'{rest_of_line}\n{text}\nEOFx_\n"
    escaped_text = escape_characters(text, "$`\\")
    return f"<<EOFx_{rest_of_line}\n{escaped_text}\nEOFx_\n"


@st.composite
def generate_word(draw, text):
    return draw(
        st.sampled_from(
            [
                "'" + text.replace("'", r"'\''") + "'",
                '"' + escape_characters(text, '$`"\\') + '"',
                "$'" + escape_characters(text.replace("\\", "\\x5c"), "'").replace("\n", "\\n") + "'",
                "x" + escape_characters(text.replace("\n", " "), set(text) | {" "}),
                f'"$(cat {build_heredoc(text)})"',
                f'"$(cat {build_heredoc(text, is_literal=False)})"',
                f'"$(printf %s {shlex.quote(text)})"',
            ]
        )
    )


@st.composite
def generate_command(draw):
    text = draw(TEXT_STRATEGY)
    word = draw(generate_word(text)) + draw(st.just("") | TEXT_STRATEGY.flatmap(generate_word))
    suffix = draw(
        st.sampled_from(["", " 2>&1", " 2>&1 | tail -1", " >/dev/null", " && echo done", " || true", " # it's"])
    )
    separator = draw(st.sampled_from(["; ", " && ", "\n", " &&\n  ", " \\\n && "]))
    is_literal = draw(st.booleans())
    command = draw(
        st.sampled_from(
            [
                f"gh -b {word}{suffix}",
                f"gh --body={word} x{suffix}",
                f'b={word}{separator}gh "$b"{suffix}',
                f"printf %s {word} | gh -F -{suffix}",
                f"echo x {word} > f{separator}gh -F f{suffix}",
                f"gh -F - <<< {word}{suffix}",
                f"gh -F - {build_heredoc(text, suffix, is_literal=is_literal)}",
                f"cat > f {build_heredoc(text, is_literal=is_literal)}gh -F f{suffix}",
                f"cat {build_heredoc(text, ' > f; gh -F f' + suffix, is_literal=is_literal)}",
                f"cat {build_heredoc(text, ' | gh -F -' + suffix, is_literal=is_literal)}",
            ]
        )
    )
    wrappers = ["(\n{}\n)", "{{ {}\n}}", "if true; then {}\nfi", "bash -c {quoted_command}"]
    for wrapper in draw(st.lists(st.sampled_from(wrappers), max_size=2)):
        command = wrapper.format(command, quoted_command=shlex.quote(command))
    return draw(st.sampled_from(["", f"cd sub{separator}", f"echo a | cat | cat{separator}"])) + command


@given(generate_command())
def test_interpreter_matches_bash_on_generated_commands(command):
    interpreted, recorded = run_interpreter_and_bash(command)
    assert recorded
    assert interpreted == recorded
