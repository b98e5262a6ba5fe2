"""`chat` fills in a template as Transformers' Jinja does, or refuses it by name."""

import pytest
from transformers import AutoTokenizer

from tests.chatting import refusal, turns

from .chat_folders import save
from .folders import edit

SYSTEM, MESSAGE = " Be brief. ", "\n<think>é</think>\n\nWhy?\n"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    save(path := tmp_path_factory.mktemp("model"), "llama", template=None)
    return path


@pytest.mark.parametrize(
    "template",
    [
        "a \n  {% if true %}\n b\n\t{% endif %}\n\n {{ 1 }}\n {# note #}\nc {% set x = 1 %} d\n",
        "a \n {%- if true -%} \n b {{- 1 -}} c {#- note -#} d\n {%+ endif %} e\n\n",
        r"""{{ bos_token + "\n\t\"'" + '\'\\ }} %}' ~ 3 ~ none ~ true ~ missing }}""",
        "{% for m in messages[::-1] %}{{ loop.index0 }}{{ loop.index }}{{ loop.revindex }}"
        "{{ loop.first }}{{ loop.last }}{{ m['role'] }}{{ m.content | trim }}{% endfor %}",
        "{% set ns = namespace(a=0, b=messages|length - 1) %}{% set c = 5 %}{% for m in messages %}"
        "{% set ns.a = ns.a + ns.b %}{% set c = c + 1 %}{{ c }}{% endfor %}{{ ns.a }}{{ c }}",
        "{% if tools %}{{ tools | tojson(indent=4) }}{% for a, b in tools | items %}{% endfor %}"
        "{% elif messages[0].role != 'system' %}1{% elif add_generation_prompt %}2{% else %}3"
        "{% endif %}{% if true %}{% set messages = messages[1:] %}{% endif %}{{ messages|length }}",
        "{{ tools is none }}{{ tools is not none }}{{ not x is defined }}{{ x is undefined }}"
        "{{ 'a' is string }}{{ messages[0] is mapping }}{{ 1 is iterable }}{{ x is false }}",
        "{{ 'role' in messages[0] }}{{ 'x' not in 'y' }}{{ 2 in [1, 2] }}{{ not 1 == 2 "
        "and 0 or 7 }}{{ (1 <= 1) != (2 > 3) }}{{ 1 + 2 * 3 - -4 }}{{ -7 // 2 }}{{ -7 % 2 }}"
        "{{ 'a' if 0 }}",
        "{% set c = messages[-1].content %}{{ c.split('</think>')[-1].lstrip('\\n') }}"
        "{{ (c.split('>')|first).rstrip('k') }}{{ c.strip() }}{{ c[8:-2] }}{{ c[5:2] }}"
        "{{ c|length }}{{ c.startswith('\\n') }}{{ c.endswith('x') }}{{ c.replace('é', 'e') }}",
        "{{ messages[0].get('x') }}{{ messages[0].get('x', 1) }}{{ x | default('y') }}"
        "{{ messages[0].x is defined }}{{ messages[2] is defined }}{{ ([1] + [2])|last|string }}",
        "{% if strftime_now is defined %}{{ strftime_now('%b %Y') }}{% endif %}",
    ],
)
def test_a_template_gives_the_text_of_transformers(folder, template):
    edit(folder / "tokenizer_config.json", "chat_template", template)
    tokenizer = AutoTokenizer.from_pretrained(folder)
    messages = [{"role": "system", "content": SYSTEM}, {"role": "user", "content": MESSAGE}]
    expected = tokenizer.apply_chat_template(messages, add_generation_prompt=True, tokenize=False)
    ((prompt, _),) = turns(folder, "--tokens", 1, "--system", SYSTEM, MESSAGE)
    assert tokenizer.decode(prompt) == expected


@pytest.mark.parametrize(
    ("template", "words"),
    [
        (None, "no chat template, so it needs --raw"),
        ("{% macro f() %}{% endmacro %}", "`{% macro %}`"),
        ("{{ messages | tojson }}", "`|tojson`"),
        ("{{ messages[0].content.title() }}", "`.title()`"),
        ("{% for m in messages %}{{ loop.previtem }}{% endfor %}", "`loop.previtem`"),
        ("{{ 1 < 2 < 3 }}", "a chain of comparisons"),
        ("{{ raise_exception('Roles must alternate') }}", "says: Roles must alternate"),
        ("{% if true %}", "an unclosed block"),
        ("{{ 'a }}", "an unclosed string"),
        ("{{ 1 1 }}", "an unexpected"),
        ("{{ " + "(" * 250 + " }}", "an unexpected `}}`"),
        ("{{ " + "(" * 10_000, "more than 256 tokens"),
        ("{% if true %}" * 10_000, "more than 32 deep"),
    ],
    ids=lambda text: text and text[:24],
)
def test_what_is_not_run_is_refused_by_name(folder, template, words):
    edit(folder / "tokenizer_config.json", "chat_template", template)
    assert words in refusal(folder, MESSAGE)
