"""The result of `inspect` as tables for people."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

from eddyflow.model.specs import format_shape
from eddyflow.tools.text import count, printable, table

Report = dict[str, Any]
Section = tuple[str, list[tuple[Any, ...]]]


def format_report(report: Report, limit: int | None = 12) -> str:
    """The report as text, with at most `limit` rows in a table."""
    lines = [printable(_headline(report))]
    is_checkpoint = report["format"] == "checkpoint"
    for title, rows in [_variables(report)] if is_checkpoint else _sections(report):
        if rows:
            lines += [
                "",
                printable(title),
                *table(rows, None if is_checkpoint or title.startswith("Signature") else limit),
            ]
    if run := report.get("run"):
        if run["error"]:
            lines += ["", "A run on made-up inputs failed; real ones may succeed", f"  {printable(run['error'])}"]
        lines += ["", "To run it", f"  {printable(run['command'])}"]
    return "\n".join(lines)


def _headline(report: Report) -> str:
    if report["format"] == "checkpoint":
        return f"{report['file']}: a checkpoint"
    version = report["tensorflow_version"]
    facts = [
        f"{report['format']}{' with the tags ' + ','.join(report['tags']) if report['tags'] else ''}",
        f"{f'TensorFlow {version}, ' if version else ''}producer {report['producer']}",
        f"{count(report['node_count'], 'node')}, {count(report['function_count'], 'function')}",
    ]
    return f"{report['path']}: {'; '.join(facts)}"


def _type(entry: Report) -> tuple[str, str]:
    kind = entry.get("kind", "dense")
    if kind == "op":
        return "op", ""
    return f"{'' if kind == 'dense' else kind + ' '}{entry['dtype'] or '?'}", format_shape(entry["shape"])


def _variables(report: Report) -> Section:
    variables = report["variables"]
    size = sum(math.prod(dim or 0 for dim in each["shape"]) for each in variables if each["shape"] is not None)
    lacking = sum(not each["initialized"] for each in variables)
    title = (
        f"Variables: {len(variables):,}, with {count(size, 'value')}{f'; {lacking:,} uninitialised' if lacking else ''}"
    )
    return title, [(each["name"], *_type(each), "" if each["initialized"] else "uninitialised") for each in variables]


def _sections(report: Report) -> Iterator[Section]:
    for key, signature in report["signatures"].items():
        rows = [
            (side[:-1], name, *_type(entry), ", ".join(entry["tensors"]))
            for side in ("inputs", "outputs")
            for name, entry in signature[side].items()
        ]
        rows += [("feature", name, *_type(entry), "in a tf.Example") for name, entry in signature["features"].items()]
        lacks = f"; it needs {', '.join(signature['unsupported'])}" if signature["unsupported"] else ""
        yield f"Signature {key}{lacks}", rows
    if not report["signatures"]:
        yield "Inputs", [(name, *_type(entry)) for name, entry in report["inputs"].items()]
        yield "Likely outputs", [(name, *_type(entry)) for name, entry in report["likely_outputs"].items()]
    for title, key in (("Saved functions", "functions"), ("Init ops", "init_ops"), ("Train ops", "train_ops")):
        yield title, [(name,) for name in report[key]]
    yield _variables(report)
    yield (
        "Tables",
        [(each["name"], each["op"], f"{each['key_dtype']} to {each['value_dtype']}") for each in report["tables"]],
    )
    yield "Assets", [(name,) for name in report["assets"]]
    yield (
        "Loops",
        [
            ("  " * each["depth"] + each["name"], each["kind"], count(each["nodes"], "node"), each["function"])
            for each in report["loops"]
        ],
    )
    yield (
        "Unsupported ops, which stop only a run that needs them",
        [(op, count(report["ops"][op], "node")) for op in report["unsupported"]],
    )
    yield "It cannot be set up", [(problem,) for problem in report["problems"]]
    if (run := report["run"]) and not run["error"]:
        host, interpreted = len(set(run["host_ops"])), len(set(run["interpreted_ops"]))
        if not host and not interpreted:
            yield "Execution", [("all native code",)]
        else:
            summary = (
                f"{count(interpreted, 'node')} interpreted"
                if interpreted
                else f"native code, but for {count(host, 'node')} on the host"
            )
            yield f"Execution: {summary}", list(run["reasons"].items())
