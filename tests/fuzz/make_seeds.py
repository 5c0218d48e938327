"""Writes small valid inputs for each fuzzer to FOLDER/NAME/. Usage: make_seeds.py FOLDER [NAME...]"""

import sys
from pathlib import Path


def formula():
    return [
        "a / b - 2.5e-3 * `x ``y```",
        "-(a + b)^2 ** -0.5",
        "fill(min(max(log(abs(a)), -1), sqrt(floor(`by`))), `1e5`) * ok / log",
        "year(when) + month(when) + day(when) + weekday(when) + day_of_year(when) + hour(when)",
        "count(city, a) + target_mean(`a b` by city) + target_mean(ok)",
        "mean(a by city) / deviation(b by city, ok) - rank(a * b by floor(a))",
    ]


def dates():
    return [
        "2024-01-31",
        "2024/1/31 23:59:59.123456",
        "2024-02-29T10:20:30+05:30",
        "0001-01-01T00:00Z",
        "31.12.9999 23:59 UTC",
        "1/31/24 1:05 PM",
        "31-Jan-69",
        "Wed, 31 Jan 2024 10:00:00 -0800",
        "January 31st, 2024 12:00am",
    ]


def layout():
    files = [
        "a,b,y\n1,2,3\n4,5,6\n",
        'Report;;\r\n;;\r\nname;Цена;y;;\r\n"a;""b""";1 234,5;TRUE;;\r\nc;(3,50);n/a;;\r\nTotal;12%;;;\r\n',
        'sep=|\na|y\n "two\nlines" |$1,200.50\n007|12 kg\n',
        "group\t\t\na\tb\ty\r-1e5\t?\t+3\r",
    ]
    return [option + file for file in files for option in "024"]


def main(folder, *names):
    for fuzzer in (formula, dates, layout):
        if names and fuzzer.__name__ not in names:
            continue
        corpus = Path(folder, fuzzer.__name__)
        corpus.mkdir(parents=True, exist_ok=True)
        for number, seed in enumerate(fuzzer()):
            (corpus / f"seed-{number}").write_bytes(seed.encode())


if __name__ == "__main__":
    main(*sys.argv[1:])
