"""The methods of `str`."""

import string

TEXTS = ["", "a", "  a b\t c \n", "a,b,,c,", "aaaa", "-12", "x\r\ny\n\nz\x0c", "ΟΔΟΣ straße ǆ ﬁn"]


def sequence(texts):
    out = []
    for text in texts:
        out += [text[1:], text[::-1], text[-3:99], text[5:1:-2], text * 2, -1 * text, text + "!"]
        out += [*text, *reversed(text), *sorted(text), str(len(text)), str(bool(text))]
        try:
            out += [text[0], text[-1], text[3]]
        except IndexError as error:
            out.append(str(error))
    return out


def case_indexing_slicing_and_iteration():
    return sequence, (TEXTS,)


def compare(texts):
    table = {text + "": len(text) for text in texts}
    relations = [(a == b, a != b, a < b, a >= b, a in b) for a in texts for b in texts]
    return relations, [table["".join(list(text))] for text in texts], texts[0] == 0, hash("")


def case_comparison_and_hashing():
    return compare, ([*TEXTS, "aaab", "aa"],)


def search(texts, needles, bounds):
    out = []
    for text in texts:
        for needle in needles:
            for start, end in bounds:
                places = text.find(needle, start, end), text.rfind(needle, start, end)
                ends = text.startswith(needle, start, end), text.endswith((needle, "z"), start, end)
                out.append((places, ends, text.count(needle, start, end)))
    return out, texts[3].index("b"), texts[3].rindex("?")


def case_searching_within_bounds():
    bounds = [(None, None), (1, -1), (4, None), (-99, 2), (3, 1), (99, None)]
    return search, (TEXTS, ["", "a", "aa", ",", "straße ǆ ﬁn"], bounds)


def split(texts):
    out = []
    for text in texts:
        for limit in (-1, 0, 1, 2):
            out += [text.split(None, limit), text.rsplit(maxsplit=limit)]
            out += [text.split(",", limit), text.rsplit("aa", limit)]
        out += [text.splitlines(), text.splitlines(True)]
        out += [list(text.partition(",")), list(text.rpartition("b"))]
    return out


def case_splitting():
    return split, (TEXTS,)


def edit(texts):
    table = str.maketrans("ab", "ba", ",")
    out = []
    for text in texts:
        out += [text.strip(), text.lstrip(" a"), text.rstrip(",c"), text.strip("a")]
        out += [text.replace("a", "xy"), text.replace("", "-", 3), text.replace("aa", "")]
        out += [text.center(7, "*"), text.center(8), text.ljust(5), text.rjust(5, "0")]
        out += [text.zfill(6), text.expandtabs(4), text.removeprefix("a"), text.removesuffix("")]
        out += [text.translate(table), text.translate({97: "<>"}), "-".join(text)]
    return out


def case_editing():
    return edit, (TEXTS,)


def classify(texts):
    out = []
    for t in texts:
        cases = t.lower(), t.upper(), t.title(), t.capitalize(), t.swapcase(), t.casefold()
        letters = t.isalpha(), t.isalnum(), t.islower(), t.isupper(), t.istitle(), t.isidentifier()
        others = t.isdecimal(), t.isdigit(), t.isnumeric(), t.isspace(), t.isprintable()
        out.append((cases, letters, others, t.isascii()))
    return out, string.ascii_lowercase[:3] + string.digits


def case_unicode_case_and_classes():
    return classify, ([*TEXTS, "It's Ok", "x_1", "٣", "²", "½", "五", "\x1c\xa0", "İᾷŉ", "\udc80"],)


def join_mixed(items):
    try:
        return ", ".join(items)
    except TypeError as error:
        return str(error)


def case_join_names_the_item_that_is_no_string():
    return join_mixed, (["a", 2],)


def grow(n):
    text, kept = "", []
    while len(text) < n:
        text += "ab"
        if text[-1] == "b" and len(text) % 14 == 0:
            kept.append(text)
        text += str(len(text) % 10)
        if len(kept) == 2:
            text = kept[0]
            text += text
            kept.append(text)
    return text[-9:], len(text), kept[:9]


def case_appending_in_place_never_changes_a_string_that_was_kept():
    return grow, (3000,)
